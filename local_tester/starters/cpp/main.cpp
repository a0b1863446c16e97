// The protocol: turns from standard input go to the class in PseudoTonga.cpp, and its moves to
// standard output. Only that class's init and move are required.

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace protocol {

using Clock = std::chrono::steady_clock;
using Ms = std::chrono::milliseconds;

std::FILE* moves;

// Keeps standard output for the moves. What the bot, a library or a child prints goes to standard
// error. This runs first of all, since the constructor of a global can print too.
[[gnu::constructor(101)]] void reserveOutput() {
    moves = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

template <class Bot>
int serve(Bot& bot) {
    int size = 0, stones = 0;
    std::vector<std::pair<int, int>> opening;
    Clock::duration timeLeft = Ms(20000);
    std::string word;
    std::cin >> size;
    while (stones < size * size && std::cin >> word) {
        if (word == "stone") {
            int row, col;
            std::cin >> row >> col;
            opening.emplace_back(row, col);
            continue;
        }
        if (word == "clock") {
            long long limit, used;
            std::cin >> limit >> used;
            timeLeft = Ms(limit - used);
            continue;
        }
        int row = std::stoi(word), col;
        std::cin >> col;
        const auto start = Clock::now();
        const bool isFirstTurn = stones == 0;
        stones += static_cast<int>(opening.size()) + (row >= 0);
        if (stones == size * size) break;

        if constexpr (requires { bot.forcedStone(0, 0, true); }) {
            // The colours alternate, and the next stone is the bot's.
            bool mine = stones % 2 == 0;
            for (auto [stoneRow, stoneCol] : opening) {
                bot.forcedStone(stoneRow, stoneCol, mine);
                mine = !mine;
            }
        } else if (!opening.empty()) {
            std::fputs("this bot has no forcedStone, so a match needs --opening 0\n", stderr);
            return 1;
        }
        opening.clear();
        if constexpr (requires { bot.setTimeLeft(0); }) {
            bot.setTimeLeft(std::chrono::duration_cast<Ms>(timeLeft).count());
        }

        const auto reply = isFirstTurn ? bot.init(size, row, col) : bot.move(row, col);
        stones++;

        // As in "info depth 1 nodes 35". It must come before the move.
        if constexpr (requires { bot.searchInfo(); }) {
            std::cerr << "info " + bot.searchInfo() + "\n";
        }
        std::fprintf(moves, "%d %d\n", reply[0], reply[1]);
        // The tester waits in vain for a move that stays in the buffer.
        std::fflush(moves);
        timeLeft -= Clock::now() - start;
    }
    return 0;
}

}  // namespace protocol

// This late, so that an entry's macros cannot change the code above.
#include "PseudoTonga.cpp"

int main() {
    static PseudoTonga bot;
    return protocol::serve(bot);
}
