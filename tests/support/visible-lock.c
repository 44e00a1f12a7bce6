/* ThreadSanitizer 14 does not know pthread_mutex_clocklock(), which the capture library uses. A
 * program that exports this one takes the lock with a call that the sanitizer does see. */
#include <pthread.h>
#include <time.h>

int
pthread_mutex_clocklock (pthread_mutex_t *mutex, clockid_t clock, const struct timespec *deadline)
{
  struct timespec now;
  struct timespec by_wall_clock;

  clock_gettime (clock, &now);
  clock_gettime (CLOCK_REALTIME, &by_wall_clock);
  by_wall_clock.tv_sec += deadline->tv_sec - now.tv_sec;
  return pthread_mutex_timedlock (mutex, &by_wall_clock);
}
