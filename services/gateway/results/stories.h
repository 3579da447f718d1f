/* stories.h - a finished game's STORY, which a referee tells because it may take the lab's Lua. */
#pragma once
#include "gateway/http/request.h"

/* As scg_request_within_rate. Ask before reading the game, which may be large. */
bool scg_story_within_rate(ScgRequest *request);
/* Suspends the request until the story is its response. The caller may see the game. */
bool scg_reply_story(ScgRequest *request, const char *bundle, Scg__StoryTask *game);
