/* The parts of the player that execute one call. */
#pragma once
#include "replay/player/player.h"

/* Executes the call at player->position. */
void execute_call(struct player *player);
void execute_pseudo_call(struct player *player, const struct call *call);

/* Makes every pointer safe to hand to the driver. False if the call does not hold all the data that
 * the driver would read. `scratch` backs the pointers that the capture has no data for. */
bool check_call(struct call *call, struct bytes *scratch);

/* What a draw changed to reach its client arrays. */
struct client_binding {
    uint32_t disabled, pointed;
};

/* Points attributes that have no buffer at the data that came for this draw, and disables the
 * rest. False if the draw would read past that data. Either way, unbind afterwards. */
bool client_arrays_bind(struct player *player, const struct call *draw,
                        struct client_binding *binding);
void client_arrays_unbind(const struct client_binding *binding);

/* jgfxRestoreImage. */
bool restore_image(struct player *player, const struct call *call);

void player_add_context(struct player *player, uint32_t id, uint32_t group_id, bool had_surface);
void player_set_surface(struct player *player, uint32_t id, int width, int height,
                        const struct surface_format *format);
struct player_surface *player_find_surface(struct player *player, uint32_t id);
/* False if the context could not be made current. It may be NULL. */
bool player_switch(struct player *player, struct player_context *context,
                   struct player_surface *draw, struct player_surface *read);
/* Destroys the later ones, none of which may be current. Share groups stay. */
void player_keep_only(struct player *player, int context_count, int surface_count);
void player_delete_program_object(struct player *player, enum object_kind kind, GLuint host_name);
void player_drop_client_arrays(struct player *player);
void player_make_current(struct player *player, uint32_t context_id, uint32_t draw_id,
                         uint32_t read_id);
