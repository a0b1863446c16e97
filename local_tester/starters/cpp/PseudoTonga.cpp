// The bot. It takes the cell that is worth most at once: to itself, or to the opponent.

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

double setting(const char* name, double fallback) {
    const char* text = std::getenv(name);
    return text ? std::stod(text) : fallback;
}

// Two numbers to tune, which the environment can set: what a point that is kept from the opponent
// is worth, and what each step from the edge is worth.
const double BLOCK = setting("BLOCK", 1), CENTRE = setting("CENTRE", 0);

class PseudoTonga {
public:
    // The first turn. row and col are the opponent's move, or -1 if there is none.
    std::vector<int> init(int N, int row, int col) {
        size = N;
        return move(row, col);
    }

    // Every later turn. Both return the bot's move as {row, col}.
    std::vector<int> move(int row, int col) {
        if (row >= 0) owner[row][col] = Theirs;
        findGroups();
        std::vector<int> best;
        double bestWorth = 0;
        nodes = 0;
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) {
                if (owner[r][c] != Empty) continue;
                nodes++;
                int fromEdge = std::min({r, c, size - 1 - r, size - 1 - c});
                double worth = gain(r, c, Mine) + BLOCK * gain(r, c, Theirs) + CENTRE * fromEdge;
                if (best.empty() || worth > bestWorth) {
                    bestWorth = worth;
                    best = {r, c};
                }
            }
        }
        owner[best[0]][best[1]] = Mine;
        return best;
    }

    // The contest had none of the next three, and main.cpp does without those that are missing.

    // A stone of a forced opening, before init.
    void forcedStone(int row, int col, bool mine) { owner[row][col] = mine ? Mine : Theirs; }

    // The time that is left for the whole game, before each turn. A search would share it out.
    void setTimeLeft(long long ms) { timeLeftMs = ms; }

    // What to log about the move just chosen. The tester keeps depth, nodes and margin.
    std::string searchInfo() const {
        return "depth 1 nodes " + std::to_string(nodes) + " left " + std::to_string(timeLeftMs);
    }

private:
    enum Owner { Empty, Mine, Theirs };
    static constexpr int MaxSize = 16;
    static constexpr int Steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    int size = 0;
    Owner owner[MaxSize][MaxSize] = {};
    int group[MaxSize][MaxSize] = {};  // An index into areas, or -1.
    std::vector<int> areas;
    int nodes = 0;
    long long timeLeftMs = 0;

    bool holds(int row, int col, Owner side) const {
        return row >= 0 && row < size && col >= 0 && col < size && owner[row][col] == side;
    }

    void findGroups() {
        areas.clear();
        for (auto& row : group) std::fill(row, row + MaxSize, -1);
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) {
                if (owner[r][c] != Empty && group[r][c] < 0) areas.push_back(flood(r, c, owner[r][c]));
            }
        }
    }

    // Gives the next group's number to the stones that are joined to this one, and counts them.
    int flood(int row, int col, Owner side) {
        if (!holds(row, col, side) || group[row][col] >= 0) return 0;
        group[row][col] = static_cast<int>(areas.size());
        int area = 1;
        for (auto [down, right] : Steps) area += flood(row + down, col + right, side);
        return area;
    }

    // The points that a side would add with a stone on this cell.
    int gain(int row, int col, Owner side) const {
        std::set<int> joined;
        for (auto [down, right] : Steps) {
            if (holds(row + down, col + right, side)) joined.insert(group[row + down][col + right]);
        }
        int area = 1, before = 0;
        for (int index : joined) {
            area += areas[index];
            before += areas[index] * areas[index];
        }
        return area * area - before;
    }
};
