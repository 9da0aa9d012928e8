"""The views' names. An action lists the views that it works in by name, so it need not import them."""

LAYERS = "Layers"
START = "Start here"
QUEUE = "Queue"
INBOX = "Inbox"
INCIDENTS = "Incidents"
HEALTH = "Health"
BUDGET = "Budget"
AUDIT = "Audit"
TASKS = "Tasks"
TABS = (START, LAYERS, QUEUE, INBOX, INCIDENTS, TASKS, HEALTH, BUDGET, AUDIT)
"""The tabs. Layers has a name for its first pane too, and Inbox one for each of its three."""

HISTORY = "History"
REVIEW = "Review"
TIDY = "Tidy"
CLOSE = "Close"
BRIEF = "Brief"
WEIGHTS = "Weights"
FIT = "Fit"
DRIFT = "Drift"
OUTLINE = "Outline"
PAIRS = "Pairs"
EVERYWHERE = (*TABS, HISTORY, REVIEW, TIDY, CLOSE, BRIEF, WEIGHTS, FIT, DRIFT, OUTLINE, PAIRS)

MEMORY_VIEWS = (LAYERS, REVIEW, WEIGHTS, HEALTH, OUTLINE, PAIRS)
"""The views in which the memory under the cursor can be changed."""
