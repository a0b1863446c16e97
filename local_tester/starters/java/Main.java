import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/**
 * The protocol: turns from standard input go to the class PseudoTonga, and its moves to standard
 * output. Only that class's init and move are required.
 */
public class Main {
    private static final long NANOS_PER_MS = 1_000_000;

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        // main.sh gives the moves a file of their own. What the bot prints goes to standard error.
        String file = System.getProperty("moves");
        PrintStream moves = file == null ? System.out : new PrintStream(new FileOutputStream(file, true));
        System.setOut(System.err);
        serve(new PseudoTonga(), new Scanner(System.in), moves);
    }

    private static void serve(PseudoTonga bot, Scanner input, PrintStream moves)
            throws ReflectiveOperationException {
        Method forcedStone = optional("forcedStone");
        Method setTimeLeft = optional("setTimeLeft");
        Method searchInfo = optional("searchInfo");
        int size = input.hasNext() ? input.nextInt() : 0, stones = 0;
        List<int[]> opening = new ArrayList<>();
        long nanosLeft = 20_000 * NANOS_PER_MS;
        while (stones < size * size && input.hasNext()) {
            String word = input.next();
            if (word.equals("stone")) {
                opening.add(new int[] {input.nextInt(), input.nextInt()});
                continue;
            }
            if (word.equals("clock")) {
                long limit = input.nextLong(), used = input.nextLong();
                nanosLeft = (limit - used) * NANOS_PER_MS;
                continue;
            }
            int row = Integer.parseInt(word), col = input.nextInt();
            long start = System.nanoTime();
            boolean isFirstTurn = stones == 0;
            stones += opening.size() + (row >= 0 ? 1 : 0);
            if (stones == size * size) break;

            if (forcedStone == null && !opening.isEmpty()) {
                System.err.println("this bot has no forcedStone, so a match needs --opening 0");
                System.exit(1);
            }
            // The colours alternate, and the next stone is the bot's.
            boolean mine = stones % 2 == 0;
            for (int[] stone : opening) {
                forcedStone.invoke(bot, stone[0], stone[1], mine);
                mine = !mine;
            }
            opening.clear();
            if (setTimeLeft != null) setTimeLeft.invoke(bot, nanosLeft / NANOS_PER_MS);

            int[] reply = isFirstTurn ? bot.init(size, row, col) : bot.move(row, col);
            stones++;

            // As in "info depth 1 nodes 35". It must come before the move.
            if (searchInfo != null) System.err.println("info " + searchInfo.invoke(bot));
            moves.println(reply[0] + " " + reply[1]);
            // The tester waits in vain for a move that stays in the buffer.
            moves.flush();
            nanosLeft -= System.nanoTime() - start;
        }
    }

    /** The bot's public method of that name, or null. */
    private static Method optional(String name) {
        for (Method method : PseudoTonga.class.getMethods()) {
            if (method.getName().equals(name)) return method;
        }
        return null;
    }
}
