package dev.tiebreak.maven;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a look at the compiled tests tells, without loading them. */
final class TestClasses {
    /** A constant pool's entry for the text "always-run": its tag, its length, its bytes. */
    private static final String TAG = "\1\0\12always-run";

    /** The end of the descriptor of a JUnit 4 category, in any package. */
    private static final String CATEGORY = "AlwaysRun;";

    /** By internal name: "a/b/C$D". */
    private final Map<String, File> files = new HashMap<>();

    TestClasses(File folder) {
        Deque<String> pending = new ArrayDeque<>();
        pending.add("");
        while (!pending.isEmpty()) {
            String prefix = pending.remove();
            String[] names = new File(folder, prefix).list();
            for (String name : names == null ? new String[0] : names) {
                if (name.endsWith(".class")) {
                    String stem = name.substring(0, name.length() - ".class".length());
                    files.put(prefix + stem, new File(folder, prefix + name));
                } else if (name.indexOf('.') < 0) {
                    pending.add(prefix + name + "/");
                }
            }
        }
    }

    /**
     * The classes that hold the tag, group or category always-run, and those that name such a
     * class: as their superclass, their annotation or their nested class. A class that names one
     * for another reason is pinned too, which only costs time.
     */
    Set<String> pinned() throws IOException {
        Set<String> pinned = new HashSet<>();
        List<String> marks = new ArrayList<>();
        marks.add(TAG);
        marks.add(CATEGORY);
        while (!marks.isEmpty()) {
            List<String> found = holding(marks, pinned);
            marks.clear();
            for (String name : found) {
                pinned.add(name.replace('/', '.'));
                String constant = asConstant(name);
                marks.add("\1" + constant);
                marks.add("L" + constant.substring(Short.BYTES) + ";");
            }
        }
        return pinned;
    }

    /** Whether a class has named classes inside it, which may hold tests of their own. */
    boolean hasMembers(String binaryName) {
        String prefix = binaryName.replace('.', '/') + "$";
        for (String name : files.keySet()) {
            if (name.startsWith(prefix) && !name.substring(prefix.length()).matches("\\d.*")) {
                return true;
            }
        }
        return false;
    }

    /** Its length and its modified UTF-8, as a class file has them, with a char for each byte. */
    private static String asConstant(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF(text);
        return new String(bytes.toByteArray(), StandardCharsets.ISO_8859_1);
    }

    private List<String> holding(List<String> marks, Set<String> known) throws IOException {
        List<String> found = new ArrayList<>();
        for (Map.Entry<String, File> file : files.entrySet()) {
            if (!known.contains(file.getKey().replace('/', '.'))
                    && holdsAny(file.getValue(), marks)) {
                found.add(file.getKey());
            }
        }
        return found;
    }

    private static boolean holdsAny(File file, List<String> marks) throws IOException {
        String bytes = new String(Files.readAllBytes(file.toPath()), StandardCharsets.ISO_8859_1);
        for (String mark : marks) {
            if (bytes.contains(mark)) {
                return true;
            }
        }
        return false;
    }
}
