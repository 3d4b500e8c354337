// The one place where the game's two builds differ.
#ifndef GAME_REF_HPP
#define GAME_REF_HPP

#ifdef GAME_ON_AUTOPOOL
#include <autopool_ref.hpp>
namespace engine {
using autopool_ref::AutoreleasePool;
using autopool_ref::PoolStack;
using autopool_ref::Ref;
} // namespace engine
#else
#include "own_ref.hpp"
#endif

#endif
