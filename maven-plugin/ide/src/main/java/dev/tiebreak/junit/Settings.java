package dev.tiebreak.junit;

import dev.tiebreak.bridge.Options;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.platform.engine.ConfigurationParameters;

/** What the user set, in junit-platform.properties or as system properties. */
final class Settings {
    private static final String PREFIX = "tiebreak.";
    private static final String ENABLED = PREFIX + "enabled";

    /** Under Surefire and Failsafe the Maven plugin decides, and PIT picks its own tests. */
    private static final String[] OTHER_DECIDERS = {"org.apache.maven.surefire.", "org.pitest."};

    /** JUnit's dry run and IntelliJ's report tests that they never ran. */
    private static final Pattern DRY_RUN = Pattern.compile("(?i)(junit|idea)\\..*dry.?run.*");

    private final ConfigurationParameters parameters;

    Settings(ConfigurationParameters parameters) {
        this.parameters = parameters;
    }

    boolean isEnabled() {
        return isTrue(parameters.get(ENABLED).orElse(""))
                && !isOn("disable")
                && !isDecidedElsewhere()
                && !isLaunchersDryRun();
    }

    boolean isStrict() {
        return isOn("strict");
    }

    boolean hasClassOrder() {
        return parameters.get("junit.jupiter.testclass.order.default").isPresent();
    }

    void addTo(Options options) {
        startingWith(PREFIX)
                .forEach(
                        (key, value) -> {
                            if (!key.equals(ENABLED)) {
                                boolean typed = System.getProperty(key) != null;
                                options.addSetting(key.substring(PREFIX.length()), value, typed);
                            }
                        });
    }

    /** JUnit's own parameters, less the order that Eclipse adds to run failed methods first. */
    Map<String, String> ofJUnit() {
        Map<String, String> found = startingWith("junit.");
        found.values().removeIf(value -> value.startsWith("org.eclipse.jdt."));
        return found;
    }

    private Map<String, String> startingWith(String prefix) {
        Map<String, String> found = new TreeMap<>();
        for (String key : parameters.keySet()) {
            if (key.startsWith(prefix)) {
                found.put(key, parameters.get(key).orElse(""));
            }
        }
        return found;
    }

    private boolean isLaunchersDryRun() {
        return parameters.keySet().stream()
                .filter(key -> DRY_RUN.matcher(key).matches())
                .anyMatch(key -> isTrue(parameters.get(key).orElse("")));
    }

    private static boolean isDecidedElsewhere() {
        return Arrays.stream(new Throwable().getStackTrace())
                .map(StackTraceElement::getClassName)
                .anyMatch(caller -> Arrays.stream(OTHER_DECIDERS).anyMatch(caller::startsWith));
    }

    /** For the flags that matter even when the engine cannot be loaded, with its precedence. */
    private boolean isOn(String name) {
        String[] sources = {
            System.getProperty(PREFIX + name),
            System.getenv("TIEBREAK_" + name.toUpperCase(Locale.ROOT)),
            parameters.get(PREFIX + name).orElse("")
        };
        return Arrays.stream(sources)
                .filter(value -> value != null && !value.trim().isEmpty())
                .findFirst()
                .map(Settings::isTrue)
                .orElse(false);
    }

    private static boolean isTrue(String value) {
        return value.trim().matches("(?i)true|1|yes|on");
    }
}
