# Every colour has a contrast of 7:1 or more against the ground.
dark: true
foreground: "#FFFFFF"
background: "#000000"
surface: "#1C1C1C"
primary: "#FFA8FF"
secondary: "#6FD6FF"
accent: "#FFE100"
success: "#6BFF8E"
warning: "#FFC266"
error: "#FF9494"
