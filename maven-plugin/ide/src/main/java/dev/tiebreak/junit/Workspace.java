package dev.tiebreak.junit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The project as this JVM sees it: its folders, and the class path that the IDE put together. */
final class Workspace {
    private static final String[] BUILD_FILES = {"pom.xml", "build.gradle", "build.gradle.kts"};
    private static final String[] GRADLE_ROOT_FILES = {"settings.gradle", "settings.gradle.kts"};
    private static final String[] SOURCE_FOLDERS = {
        "src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin"
    };

    /** The folder of the module whose tests run. */
    final Path module;

    /** The top of the whole project, where the Maven plugin keeps its store too. */
    final Path root;

    final List<Path> code = new ArrayList<>();
    final List<Path> libraries = new ArrayList<>();
    final Set<Path> sources = new LinkedHashSet<>();

    Workspace() throws IOException {
        Set<Path> classPath = classPath();
        Path testClasses = classPath.stream().filter(Files::isDirectory).findFirst().orElse(null);
        if (testClasses == null) {
            throw new IOException("the class path has no folder of classes");
        }
        Path built = enclosing(testClasses, BUILD_FILES);
        module = built != null ? built : Paths.get("").toRealPath();
        root = rootAbove(module);
        for (Path entry : classPath) {
            (Files.isDirectory(entry) || isModulesJar(entry) ? code : libraries).add(entry);
        }
        for (Path entry : code) {
            Path owner = enclosing(entry, BUILD_FILES);
            for (String folder : SOURCE_FOLDERS) {
                sources.add((owner != null ? owner : module).resolve(folder));
            }
        }
    }

    private boolean isModulesJar(Path jar) {
        Path folder = jar.getParent();
        return jar.startsWith(root) && (folder.endsWith("target") || folder.endsWith("build/libs"));
    }

    private static Set<Path> classPath() throws IOException {
        Set<Path> entries = new LinkedHashSet<>();
        for (String property : Arrays.asList("java.class.path", "jdk.module.path")) {
            for (String name : System.getProperty(property, "").split(File.pathSeparator)) {
                if (!name.isEmpty()) {
                    addEntry(entries, Paths.get(name));
                }
            }
        }
        return entries;
    }

    /** IDEs shorten a long command with a jar that holds only a manifest, which lists the rest. */
    private static void addEntry(Set<Path> entries, Path entry) throws IOException {
        List<Path> listed = Files.isRegularFile(entry) ? listedBy(entry) : null;
        for (Path each : listed != null ? listed : Arrays.asList(entry)) {
            if (Files.exists(each)) {
                entries.add(each.toRealPath());
            }
        }
    }

    /** Null for a jar with contents of its own. */
    private static List<Path> listedBy(Path file) throws IOException {
        if (!file.toString().endsWith(".jar")) {
            return null;
        }
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            Manifest manifest = jar.size() <= 2 ? jar.getManifest() : null;
            Attributes main = manifest == null ? new Attributes() : manifest.getMainAttributes();
            String addresses = main.getValue(Attributes.Name.CLASS_PATH);
            if (addresses == null) {
                return null;
            }
            List<Path> listed = new ArrayList<>();
            for (String address : addresses.trim().split(" +")) {
                listed.add(Paths.get(file.toUri().resolve(URI.create(address))));
            }
            return listed;
        }
    }

    /** The nearest folder, from `start` upwards, that has one of these files; or null. */
    private static Path enclosing(Path start, String[] names) {
        for (Path folder = start; folder != null; folder = folder.getParent()) {
            if (Arrays.stream(names).map(folder::resolve).anyMatch(Files::isRegularFile)) {
                return folder;
            }
        }
        return null;
    }

    private static Path rootAbove(Path module) {
        if (!Files.exists(module.resolve("pom.xml"))) {
            Path gradleRoot = enclosing(module, GRADLE_ROOT_FILES);
            return gradleRoot != null ? gradleRoot : module;
        }
        Path top = module;
        for (Path folder = module.getParent(); folder != null; folder = folder.getParent()) {
            top = modulesBelow(folder).contains(top) ? folder : top;
        }
        return top;
    }

    /** The folder and those of all the modules that its pom lists, directly or not. */
    private static List<Path> modulesBelow(Path folder) {
        List<Path> modules = new ArrayList<>(Arrays.asList(folder));
        for (int i = 0; i < modules.size(); i++) {
            for (String name : moduleNames(modules.get(i).resolve("pom.xml"))) {
                Path listed = modules.get(i).resolve(name).normalize();
                listed = Files.isRegularFile(listed) ? listed.getParent() : listed;
                if (!modules.contains(listed)) {
                    modules.add(listed);
                }
            }
        }
        return modules;
    }

    private static List<String> moduleNames(Path pom) {
        List<String> names = new ArrayList<>();
        if (!Files.isRegularFile(pom)) {
            return names;
        }
        try (InputStream input = Files.newInputStream(pom)) {
            // Maven allows a document type, and HTML's entities where none declares them.
            XMLInputFactory factory = XMLInputFactory.newFactory();
            factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
            factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
            XMLStreamReader xml = factory.createXMLStreamReader(input);
            Deque<String> open = new ArrayDeque<>();
            while (xml.hasNext()) {
                int event = xml.next();
                if (event == XMLStreamConstants.END_ELEMENT) {
                    open.pop();
                } else if (event == XMLStreamConstants.START_ELEMENT) {
                    if (listsModules(open)) {
                        names.add(xml.getElementText().trim());
                    } else {
                        open.push(xml.getLocalName());
                    }
                }
            }
        } catch (IOException | XMLStreamException unreadable) {
            // Such a pom is no part of this project.
            names.clear();
        }
        return names;
    }

    /**
     * Whether these elements, innermost first, are a list of modules and not a plugin's setting.
     */
    private static boolean listsModules(Deque<String> open) {
        return "modules".equals(open.peek()) && !open.contains("configuration");
    }
}
