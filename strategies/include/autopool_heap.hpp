// One line that takes a class's objects, and its subclasses', from the heap of autopool_heap.h:
//
//     class Ref {
//     public:
//         AUTOPOOL_HEAP_OPERATORS;
//         virtual ~Ref();
//     };
//
// It needs C++11, and neither exceptions nor RTTI. The destructor must be virtual if objects are deleted
// through a base, since that gives operator delete the size. Arrays, over-aligned types, objects over 16 KB
// and a `new` with arguments of your own go to the global operators, as they do without the line.
#ifndef AUTOPOOL_HEAP_HPP
#define AUTOPOOL_HEAP_HPP

#include "autopool/system.h"
#include "autopool_heap.h"

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

// In the global namespace, so that a call with it finds the global operators that are declared after this
// header too.
template <class Value> struct autopool_global_argument {
    Value value;
    operator Value() const noexcept { return value; }
};

namespace autopool_operators {

// Stands in for std::nothrow. If a constructor throws, C++ tells operator delete no size, but it passes this
// same temporary again.
struct NoThrow {
    NoThrow(const std::nothrow_t &) noexcept {}
    mutable std::size_t size = 0;
};

using Size = autopool_global_argument<std::size_t>;
using Memory = autopool_global_argument<void *>;

template <class... Tags>
auto newTagged(std::size_t size,
               Tags &&...tags) noexcept(noexcept(operator new(Size{size}, std::forward<Tags>(tags)...)))
    -> decltype(operator new(Size{size}, std::forward<Tags>(tags)...)) {
    return operator new(Size{size}, std::forward<Tags>(tags)...);
}

// A tagged operator new need not have a matching delete.
template <class... Tags>
auto deleteTagged(int, void *memory, Tags &&...tags) noexcept
    -> decltype(operator delete(Memory{memory}, std::forward<Tags>(tags)...)) {
    operator delete(Memory{memory}, std::forward<Tags>(tags)...);
}
template <class... Tags> void deleteTagged(long, void *, Tags &&...) noexcept {}

template <class... Tags> struct AreOwnTags : std::integral_constant<bool, sizeof...(Tags) != 0> {};
template <class Tag>
struct AreOwnTags<Tag> : std::integral_constant<bool, !std::is_convertible<Tag, NoThrow>::value> {};
#ifdef __cpp_aligned_new
template <class Tag, class... More> struct AreOwnTags<std::align_val_t, Tag, More...> : std::false_type {};
#endif

// Exists only if a global operator new takes these arguments. Its value says whether that one never throws.
template <class... Tags>
using GlobalNew = std::integral_constant<bool, noexcept(newTagged(0, std::declval<Tags>()...))>;

template <class... Tags> using IfOwnTags = typename std::enable_if<AreOwnTags<Tags...>::value, int>::type;

} // namespace autopool_operators

// The alignment is a parameter of its own, since clang passes it wrongly to a reference.
#ifdef __cpp_aligned_new
#define AUTOPOOL_ALIGNED_OPERATORS                                                                           \
    template <class... AutopoolTags,                                                                         \
              class AutopoolGlobal = ::autopool_operators::GlobalNew<std::align_val_t, AutopoolTags...>>     \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(                                                        \
        std::size_t autopool_size, std::align_val_t autopool_alignment,                                      \
        AutopoolTags &&...autopool_tags) noexcept(AutopoolGlobal::value) {                                   \
        return ::autopool_operators::newTagged(autopool_size, autopool_alignment,                            \
                                               std::forward<AutopoolTags>(autopool_tags)...);                \
    }                                                                                                        \
    template <class AutopoolTag, class... AutopoolTags>                                                      \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(                                                      \
        void *autopool_memory, std::align_val_t autopool_alignment, AutopoolTag &&autopool_tag,              \
        AutopoolTags &&...autopool_tags) noexcept {                                                          \
        ::autopool_operators::deleteTagged(0, autopool_memory, autopool_alignment,                           \
                                           std::forward<AutopoolTag>(autopool_tag),                          \
                                           std::forward<AutopoolTags>(autopool_tags)...);                    \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(std::size_t autopool_size,                              \
                                                     std::align_val_t autopool_alignment) {                  \
        return ::operator new(autopool_size, autopool_alignment);                                            \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(void *autopool_memory,                                \
                                                       std::align_val_t autopool_alignment) noexcept {       \
        ::operator delete(autopool_memory, autopool_alignment);                                              \
    }
#else
#define AUTOPOOL_ALIGNED_OPERATORS
#endif

// A class's operators, on two functions like autopool_heap_try_allocate and autopool_heap_try_free. One
// operator new in a class hides all the global ones, so the other forms are passed on. All are inlined, or
// gcc warns of a new and a delete that do not match.
#define AUTOPOOL_OPERATORS(try_allocate, try_free)                                                           \
    /* NOLINTNEXTLINE(cert-dcl54-cpp,misc-new-delete-overloads): the sized delete is its match */            \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(std::size_t autopool_size) {                            \
        void *const autopool_memory = try_allocate(autopool_size);                                           \
        return autopool_memory != nullptr ? autopool_memory : ::operator new(autopool_size);                 \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(void *autopool_memory,                                \
                                                       std::size_t autopool_size) noexcept {                 \
        if (!try_free(autopool_memory, autopool_size)) {                                                     \
            ::operator delete(autopool_memory);                                                              \
        }                                                                                                    \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(                                                        \
        std::size_t autopool_size, const ::autopool_operators::NoThrow &autopool_tag) noexcept {             \
        void *const autopool_memory = try_allocate(autopool_tag.size = autopool_size);                       \
        return autopool_memory != nullptr ? autopool_memory : ::operator new(autopool_size, std::nothrow);   \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(                                                      \
        void *autopool_memory, const ::autopool_operators::NoThrow &autopool_tag) noexcept {                 \
        operator delete(autopool_memory, autopool_tag.size);                                                 \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(std::size_t, void *autopool_place) noexcept {           \
        return autopool_place;                                                                               \
    }                                                                                                        \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(void *, void *) noexcept {}                           \
    template <class... AutopoolTags, ::autopool_operators::IfOwnTags<AutopoolTags...> = 0>                   \
    AUTOPOOL_ALWAYS_INLINE static void *operator new(                                                        \
        std::size_t autopool_size,                                                                           \
        AutopoolTags &&...autopool_tags) noexcept(::autopool_operators::GlobalNew<AutopoolTags...>::value) { \
        return ::autopool_operators::newTagged(autopool_size, std::forward<AutopoolTags>(autopool_tags)...); \
    }                                                                                                        \
    template <class AutopoolTag, class... AutopoolTags,                                                      \
              ::autopool_operators::IfOwnTags<AutopoolTag, AutopoolTags...> = 0>                             \
    AUTOPOOL_ALWAYS_INLINE static void operator delete(void *autopool_memory, AutopoolTag &&autopool_tag,    \
                                                       AutopoolTags &&...autopool_tags) noexcept {           \
        ::autopool_operators::deleteTagged(0, autopool_memory, std::forward<AutopoolTag>(autopool_tag),      \
                                           std::forward<AutopoolTags>(autopool_tags)...);                    \
    }                                                                                                        \
    AUTOPOOL_ALIGNED_OPERATORS                                                                               \
    static_assert(true, "takes the caller's semicolon")

#define AUTOPOOL_HEAP_OPERATORS AUTOPOOL_OPERATORS(autopool_heap_try_allocate, autopool_heap_try_free)

#endif
