/* step.h - brings a lab's beliefs up to its newest strengths. */
#pragma once
#include "derived/follower.h"

extern const ScgFollower scg_belief_follower;
