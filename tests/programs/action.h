/* Things that programs do in the middle of a frame. */
#pragma once

/* Runs the one that do=NAME chooses. */
void action_run(void);
/* Uploads bytes that do not compress and never repeat. */
void action_upload_noise(int size);
