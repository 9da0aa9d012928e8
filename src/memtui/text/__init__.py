"""Work on text: Markdown, headers, dates, diffs, tokens and secrets. It knows nothing of stores."""
