"""Any other folder, as the config's `globs` describe it."""

from memtui.layouts.registration import Registration

REGISTRATION = Registration(class_name="GlobLayout", order=20)
