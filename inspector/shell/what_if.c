/* The line in which a uniform or a piece of state is edited. It leaves the picture in sight. */
#include "core/protocol/edit_names.h"
#include "inspector/model/value_edits.h"
#include "inspector/shell/shell.h"

#define MAX_CHOICES 16

static void draw_reach(struct inspector *inspector, struct rect *line) {
    struct value_draft *draft = &inspector->draft;
    struct phrase draw = phrase_format("In draw %d of frame %lld", draft->place.draw,
                                       inspector->frames[draft->place.frame].number),
                  program = phrase_format("In every draw of program %lld", draft->program);
    const char *names[] = {
        [REACH_DRAW] = draw.text, [REACH_ALL] = "In every draw", [REACH_PROGRAM] = program.text};
    int chosen = (int)draft->reach;
    if (widget_choice(cut_right(line, choice_width(names[chosen])), "reach", names,
                      draft->program ? 3 : 2, &chosen, false)) {
        draft->reach = (enum reach)chosen;
        if (value_edits_can_reset(inspector))
            value_edits_apply(inspector);
    }
    cut_right(line, GAP);
}

/* A menu of the words that it takes, if those are known. */
static void draw_choices(struct inspector *inspector, struct rect *line) {
    struct value_draft *draft = &inspector->draft;
    struct phrase words = phrase_format(
        "%s", word_is_among(draft->value, "true false")         ? "true false"
              : word_is_among(draft->value, "GL_TRUE GL_FALSE") ? "GL_TRUE GL_FALSE"
                                                                : edit_choices(draft->name.text));
    const char *choices[MAX_CHOICES];
    int count = 0, current = -1;
    for (char *rest = words.text; rest && *rest && count < MAX_CHOICES; count++) {
        choices[count] = strsep(&rest, " ");
        current = strcmp(choices[count], draft->value) == 0 ? count : current;
    }
    if (!count)
        return;
    struct rect area = cut_right(line, button_width("Choose…"));
    int chosen =
        ui_menu("choices", rect_inset(area, 0, 4),
                widget_button("choose", 0, area, "Choose…", false), choices, count, current);
    cut_right(line, GAP);
    if (chosen < 0)
        return;
    snprintf(draft->value, sizeof draft->value, "%s", choices[chosen]);
    value_edits_apply(inspector);
}

void what_if_draw(struct inspector *inspector, struct rect *area) {
    struct value_draft *draft = &inspector->draft;
    value_edits_update(inspector);
    if (!draft->is_open)
        return;
    float width = area->width - 2 * PADDING,
          problem_height =
              *draft->problem.text
                  ? ui_paragraph((struct point){0}, width, FONT_SMALL, 0, draft->problem.text).y +
                        GAP
                  : 0;
    struct rect box = cut_top(area, BAR_HEIGHT + problem_height);
    cut_top(area, GAP);
    ui_fill(box, COLOR_PANEL, ROUNDING);
    ui_outline(box, COLOR_KEYWORD, ROUNDING);
    struct rect line = rect_inset(cut_top(&box, BAR_HEIGHT), PADDING, 0);
    if (*draft->problem.text)
        ui_paragraph((struct point){line.x, box.y}, width, FONT_SMALL, COLOR_BAD,
                     draft->problem.text);
    widget_label_left(&line, FONT_BOLD, COLOR_KEYWORD, "What if");
    widget_label_left(&line, FONT_CODE, COLOR_TEXT, phrase_format("%s =", draft->name.text).text);
    if (widget_button_right(&line, "close edit", "Close", false))
        draft->is_open = false;
    if (value_edits_can_reset(inspector) && widget_button_right(&line, "reset", "Reset", false))
        value_edits_reset(inspector);
    bool applies = widget_button_right(&line, "apply value", "Apply (Enter)", true);
    cut_right(&line, GAP);
    draw_reach(inspector, &line);
    draw_choices(inspector, &line);
    if (draft->wants_focus)
        ui_focus_next();
    draft->wants_focus = false;
    if (ui_text_field("value", rect_centered(line, line.width, ROW_HEIGHT + 2), draft->value,
                      sizeof draft->value, "") == UI_ENTERED ||
        applies)
        value_edits_apply(inspector);
}
