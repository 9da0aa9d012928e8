# Dark text on a light ground.
dark: false
foreground: "#1F2430"
background: "#FBFAF7"
surface: "#E9E7E0"
primary: "#6B3FB5"
secondary: "#1B5DB8"
accent: "#A84300"
success: "#23682B"
warning: "#7F5A00"
error: "#B51F36"
