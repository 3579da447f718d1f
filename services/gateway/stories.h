/* stories.h - a finished game's STORY, which a referee tells because it may take the lab's Lua. */
#pragma once
#include "gateway/request.h"

/* Suspends the request until the story is its response. The caller may see the game. */
bool scg_reply_story(ScgRequest *request, const char *bundle, Scg__StoryTask *game);
