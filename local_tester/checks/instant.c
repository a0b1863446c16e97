/* The quickest player there can be: it takes the first empty cell. */
#include <stdio.h>

int main(void) {
    char word[16], taken[256] = {0};
    int size, row, col, next = 0;
    if (scanf("%d", &size) != 1) return 1;
    while (scanf("%15s", word) == 1) {
        const int is_turn = sscanf(word, "%d", &row) == 1;
        if ((!is_turn && scanf("%d", &row) != 1) || scanf("%d", &col) != 1) return 1;
        if (word[0] != 'c' && row >= 0) taken[row * size + col] = 1;
        if (!is_turn) continue;
        while (taken[next]) ++next;
        taken[next] = 1;
        printf("%d %d\n", next / size, next % size);
        fflush(stdout);
    }
    return 0;
}
