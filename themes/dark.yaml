# Light text on a dark ground.
dark: true
foreground: "#C0CAF5"
background: "#1A1B26"
surface: "#24283B"
primary: "#BB9AF7"
secondary: "#7AA2F7"
accent: "#FF9E64"
success: "#9ECE6A"
warning: "#E0AF68"
error: "#F7768E"
