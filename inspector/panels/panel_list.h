/* One row for each `const struct panel_type NAME_panel`. Earlier ones get their answers earlier. */
PANEL(picture)
PANEL(draws)
PANEL(textures)
PANEL(uniforms)
PANEL(state)
PANEL(shaders)
PANEL(notices)
PANEL(resources)
