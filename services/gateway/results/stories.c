#include "gateway/results/stories.h"

#include "gateway/http/matchers.h"
#include "gateway/http/rates.h"

static const ScgRate STORY_RATE = {.interval_us = G_TIME_SPAN_SECOND / 2, .burst = 120};

static bool reply_story(ScgRequest *request, const Scg__Reply *reply, GError **error)
{
    const Scg__Result *result =
        reply->outcome_case == SCG__REPLY__OUTCOME_RESULT ? reply->result : NULL;
    if (result != NULL && result->outcome_case == SCG__RESULT__OUTCOME_REFUSAL) {
        g_autofree char *why = g_utf8_make_valid(result->refusal, -1);
        return scg_fail(error, SCG_ERROR_CONFLICT, "the game does not replay: %s", why);
    }
    json_t *story = result != NULL && result->outcome_case == SCG__RESULT__OUTCOME_STORY
                        ? json_loads(result->story, 0, NULL)
                        : NULL;
    return story != NULL ? scg_reply_json(request, 200, story)
                         : scg_fail(error, SCG_ERROR_UNAVAILABLE, "the referee told no story");
}

bool scg_story_within_rate(ScgRequest *request)
{
    g_autofree char *party = scg_request_party(request);
    g_autofree char *key = g_strconcat("story for ", party, NULL);
    return scg_request_within_rate(request, key, STORY_RATE, "stories");
}

bool scg_reply_story(ScgRequest *request, const char *bundle, Scg__StoryTask *game)
{
    Scg__Job job = SCG__JOB__INIT;
    job.lab = (char *)bundle;
    job.task_case = SCG__JOB__TASK_STORY;
    job.story = game;
    scg_matchers_run_job_once(request, &job, reply_story);
    return true;
}
