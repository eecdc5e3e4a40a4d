/* Things of one device that are slow to make, kept from one call for the next. */
#ifndef OPS_CUDA_SPARES_CUH
#define OPS_CUDA_SPARES_CUH

#include <mutex>

/* A `Thing` has the members `next` and `device`. They last as long as the process. */
template <class Thing> class ops_spares {
public:
  /* NULL if there is none. */
  Thing *take(int device) {
    const std::lock_guard<std::mutex> guard(lock);
    Thing **link = &first;
    while (*link && (*link)->device != device)
      link = &(*link)->next;
    Thing *thing = *link;
    if (thing)
      *link = thing->next;
    return thing;
  }

  void give(Thing *thing) {
    const std::lock_guard<std::mutex> guard(lock);
    thing->next = first;
    first = thing;
  }

private:
  std::mutex lock;
  Thing *first = nullptr;
};

#endif
