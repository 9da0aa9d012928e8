# Added is blue and removed is orange, so nothing rests on telling red from green.
dark: true
foreground: "#E8E8E8"
background: "#16181C"
surface: "#262A31"
primary: "#DDA8CB"
secondary: "#B7C3D6"
accent: "#F2E55C"
success: "#5CB8F0"
warning: "#F2CF7A"
error: "#FF8F3D"
