// Chooses between the game's own Ref and autopool's. The third build is in own_ref.hpp.
#ifndef GAME_REF_HPP
#define GAME_REF_HPP

#ifdef GAME_ON_AUTOPOOL
#define AUTOPOOL_ENGINE_NAMESPACE engine
#include <autopool_cocos2dx.hpp>
namespace engine {
using autopool_ref::Ref;
} // namespace engine
#else
#include "own_ref.hpp"
#endif

#endif
