"""The views' names. An action lists the views that it works in by name, so it need not import them."""

LAYERS = "Layers"
START = "Start here"
QUEUE = "Queue"
INBOX = "Inbox"
INCIDENTS = "Incidents"
CHANGES = "Changes"
RETURNED = "Returned text"
CHANGES_VIEWS = (CHANGES, RETURNED)
"""The Changes tab has another name on a row of retired text that is back."""
HEALTH = "Health"
UNDONE = "Undone review"
HEALTH_VIEWS = (HEALTH, UNDONE)
"""The Health tab has another name on such a row too, since the keys decide on the text there."""
BUDGET = "Budget"
AUDIT = "Audit"
TASKS = "Tasks"
TABS = (START, LAYERS, QUEUE, INBOX, INCIDENTS, TASKS, *CHANGES_VIEWS, *HEALTH_VIEWS, BUDGET, AUDIT)
"""The tabs. Layers has a name for its first pane too, and Inbox one for each of its three."""

HISTORY = "History"
TIDY = "Tidy"
CLOSE = "Close"
WEIGHTS = "Weights"
FIT = "Fit"
OUTLINE = "Outline"
PAIRS = "Pairs"
EVERYWHERE = (*TABS, HISTORY, TIDY, CLOSE, WEIGHTS, FIT, OUTLINE, PAIRS)

MEMORY_VIEWS = (LAYERS, CHANGES, WEIGHTS, HEALTH, OUTLINE, PAIRS)
"""The views in which the memory under the cursor can be changed."""
