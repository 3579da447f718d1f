/* step.h - brings a lab's payoff table and standings up to its newest games. */
#pragma once
#include "derived/follower.h"

extern const ScgFollower scg_strength_follower;
