import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The bot. It takes the cell that is worth most at once: to itself, or to the opponent. */
public class PseudoTonga {
    // Two numbers to tune, which the environment can set: what a point that is kept from the opponent
    // is worth, and what each step from the edge is worth.
    private static final double BLOCK = setting("BLOCK", "1"), CENTRE = setting("CENTRE", "0");

    private static final int EMPTY = 0, MINE = 1, THEIRS = 2;
    private static final int MAX_SIZE = 16;
    private static final int[][] STEPS = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    private int size;
    private final int[][] owner = new int[MAX_SIZE][MAX_SIZE];
    /** An index into areas, or -1. */
    private final int[][] group = new int[MAX_SIZE][MAX_SIZE];
    private final List<Integer> areas = new ArrayList<>();
    private int nodes;
    private long timeLeftMs;

    /** The first turn. row and col are the opponent's move, or -1 if there is none. */
    public int[] init(int N, int row, int col) {
        size = N;
        return move(row, col);
    }

    /** Every later turn. Both return the bot's move as {row, col}. */
    public int[] move(int row, int col) {
        if (row >= 0) owner[row][col] = THEIRS;
        findGroups();
        int[] best = null;
        double bestWorth = 0;
        nodes = 0;
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) {
                if (owner[r][c] != EMPTY) continue;
                nodes++;
                int fromEdge = Math.min(Math.min(r, c), size - 1 - Math.max(r, c));
                double worth = gain(r, c, MINE) + BLOCK * gain(r, c, THEIRS) + CENTRE * fromEdge;
                if (best == null || worth > bestWorth) {
                    bestWorth = worth;
                    best = new int[] {r, c};
                }
            }
        }
        owner[best[0]][best[1]] = MINE;
        return best;
    }

    // The contest had none of the next three, and Main does without those that are missing.

    /** A stone of a forced opening, before init. */
    public void forcedStone(int row, int col, boolean mine) {
        owner[row][col] = mine ? MINE : THEIRS;
    }

    /** The time that is left for the whole game, before each turn. A search would share it out. */
    public void setTimeLeft(long ms) {
        timeLeftMs = ms;
    }

    /** What to log about the move just chosen. The tester keeps depth, nodes and margin. */
    public String searchInfo() {
        return "depth 1 nodes " + nodes + " left " + timeLeftMs;
    }

    private static double setting(String name, String fallback) {
        return Double.parseDouble(System.getenv().getOrDefault(name, fallback));
    }

    private boolean holds(int row, int col, int side) {
        return row >= 0 && row < size && col >= 0 && col < size && owner[row][col] == side;
    }

    private void findGroups() {
        areas.clear();
        for (int[] row : group) Arrays.fill(row, -1);
        for (int r = 0; r < size; r++) {
            for (int c = 0; c < size; c++) {
                if (owner[r][c] != EMPTY && group[r][c] < 0) areas.add(flood(r, c, owner[r][c]));
            }
        }
    }

    /** Gives the next group's number to the stones that are joined to this one, and counts them. */
    private int flood(int row, int col, int side) {
        if (!holds(row, col, side) || group[row][col] >= 0) return 0;
        group[row][col] = areas.size();
        int area = 1;
        for (int[] step : STEPS) area += flood(row + step[0], col + step[1], side);
        return area;
    }

    /** The points that a side would add with a stone on this cell. */
    private int gain(int row, int col, int side) {
        Set<Integer> joined = new HashSet<>();
        for (int[] step : STEPS) {
            int r = row + step[0], c = col + step[1];
            if (holds(r, c, side)) joined.add(group[r][c]);
        }
        int area = 1, before = 0;
        for (int index : joined) {
            area += areas.get(index);
            before += areas.get(index) * areas.get(index);
        }
        return area * area - before;
    }
}
