"""The views' names. An action lists the views that it works in by name, so it need not import them."""

LAYERS = "Layers"
QUEUE = "Queue"
INBOX = "Inbox"
INCIDENTS = "Incidents"
HEALTH = "Health"
BUDGET = "Budget"
AUDIT = "Audit"
TASKS = "Tasks"
TABS = (LAYERS, QUEUE, INBOX, INCIDENTS, TASKS, HEALTH, BUDGET, AUDIT)
"""The tabs. The Inbox tab has a name for each of its three panes."""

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
