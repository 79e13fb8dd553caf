#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

static sem_t turn;
static long total;

static void *count(void *unused) {
    for (int i = 0; i < 1000; i++) {
        sem_wait(&turn);
        total++;
        sem_post(&turn);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[4];
    sem_init(&turn, 0, 1);
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    printf("%ld\n", total);
}
