/* GLib's locks are bare futexes, which ThreadSanitizer cannot see. The linker routes the program's
 * calls through these wrappers, which tell it where one thread hands over to another. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(g_mutex_lock);
WRAP(g_mutex_unlock);
WRAP(g_cond_wait);
WRAP(g_async_queue_push);
WRAP(g_async_queue_pop);
WRAP(g_thread_pool_new);
WRAP(g_thread_pool_push);
WRAP(g_thread_pool_free);

void __wrap_g_mutex_lock(GMutex *mutex) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

void __wrap_g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

void __wrap_g_cond_wait(GCond *condition, GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

/* By item and not by queue, so that only an item's own past is ordered before its taker. */
void __wrap_g_async_queue_push(GAsyncQueue *queue, gpointer item) {
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

gpointer __wrap_g_async_queue_pop(GAsyncQueue *queue) {
    gpointer item = __real_g_async_queue_pop(queue);
    __tsan_acquire(item);
    return item;
}

typedef struct {
    GFunc work;
    gpointer data;
    char pushed; /* only the addresses of these two matter */
    char worked;
} Pool;

static void work_in_pool(gpointer item, gpointer data) {
    Pool *pool = data;
    __tsan_acquire(&pool->pushed);
    pool->work(item, pool->data);
    __tsan_release(&pool->worked);
}

GThreadPool *__wrap_g_thread_pool_new(GFunc work, gpointer data, int threads, gboolean exclusive,
                                      GError **error) {
    Pool *pool = g_memdup2(&(Pool){work, data}, sizeof(Pool));
    return __real_g_thread_pool_new(work_in_pool, pool, threads, exclusive, error);
}

gboolean __wrap_g_thread_pool_push(GThreadPool *threads, gpointer item, GError **error) {
    __tsan_release(&((Pool *)threads->user_data)->pushed);
    return __real_g_thread_pool_push(threads, item, error);
}

void __wrap_g_thread_pool_free(GThreadPool *threads, gboolean immediate, gboolean wait) {
    g_autofree Pool *pool = threads->user_data;
    __real_g_thread_pool_free(threads, immediate, wait);
    __tsan_acquire(&pool->worked);
}
