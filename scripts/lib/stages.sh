# shellcheck shell=bash disable=SC2154 # setup.sh and scripts/test set the variables
# The stages of scripts/test. Each one builds what it needs, so any of them can run alone.

OLDEST_PYTEST="pytest==8.0.*"
SYSTEM_TRUST=/etc/ssl/certs/java/cacerts

# The folders whose scenarios are run again on other versions.
PYTHON_SCENARIOS=(tests/pytest_plugin)
MAVEN_SCENARIOS=(tests/maven tests/ide)

# Beside the two that the other stages cover: the oldest of both, and the newest of both.
PYTHON_MATRIX=(
    "python=3.11.0 pytest" # see tracer/subscripts.c
    "python=3.12 pytest==8.4.*"
    "python=3.13 pytest"
    "python=3.14 $OLDEST_PYTEST"
)
MAVEN_MATRIX=(
    "openjdk=11 maven=3.8"
    "openjdk=11 maven=3.9"
    "openjdk maven=3.8"
    "openjdk maven=3.9"
)

# Every file that matches, committed or not, apart from what is built.
sources() {
    find . \( -name .git -o -name target -o -name '.*venv' -o -path ./build \) -prune -o \
        -type f -name "$1" -print | sort
}

# once NAME COMMAND...: stages are subshells, so a file tells them what this run has done.
once() {
    local stamp=$build/done/$1
    if [[ ! -e $stamp ]]; then
        "${@:2}"
        touch "$stamp"
    fi
}

configure_core() {
    configure_tests asan -DCMAKE_BUILD_TYPE=Debug -DTIEBREAK_PYTHON=ON -DTIEBREAK_JNI=ON \
        -DTIEBREAK_SANITIZERS=address,undefined \
        -DPython_EXECUTABLE="$(python3 -c 'import sys; print(sys.executable)')" \
        -DJAVA_HOME="$(java_home)"
}

# build_in FOLDER [CMAKE ARGUMENT]...: shows only what the compiler has to say.
build_in() {
    cmake --build "$build/$1" "${@:2}" | sed '/^\[[0-9]*\/[0-9]*\] /d'
}

build_core() {
    configure_core
    build_in asan "$@"
}

# configure_tests FOLDER [CMAKE ARGUMENT]...
configure_tests() {
    cmake -S . -B "$build/$1" -G Ninja --log-level=WARNING -DTIEBREAK_TESTS=ON "${@:2}"
}

install_for_scenarios() {
    once plugin install_maven_plugin -Dmaven.test.skip
    make_environment main python3 "$root" "$OLDEST_PYTEST" -r scripts/requirements-scenarios.txt \
        -r scripts/requirements-reference.txt
}

# conda_prefix PACKAGE...: prints the folder of a conda-forge environment that has those packages.
conda_prefix() {
    local name="$*"
    local prefix=$build/conda/${name//[ =]/-}
    if [[ ! -e $prefix/complete ]]; then
        command -v micromamba >/dev/null || die "Put micromamba on the PATH: it installs $*."
        rm -rf "$prefix"
        micromamba create --quiet --yes --override-channels --channel conda-forge \
            --prefix "$prefix" "$@" >&2 || return
        touch "$prefix/complete"
    fi
    echo "$prefix"
}

# scenarios ENVIRONMENT [PYTEST ARGUMENT]...
scenarios() {
    "$build/venv/$1/bin/python" -m pytest -q -n "$processors" --dist worksteal "${@:2}"
}

# on_python NAME PYTHON PYTEST MARKERS
on_python() {
    make_environment "$1" "$2" --upgrade "$root" "$3" -r scripts/requirements-scenarios.txt
    say "Scenarios on $("$2" --version) and $("$build/venv/$1/bin/pytest" --version 2>&1)"
    scenarios "$1" -m "$4" "${PYTHON_SCENARIOS[@]}"
}

# A Jenkinsfile's only linter is a running Jenkins, so tests/recipes has Groovy evaluate those.
lint_recipes() {
    local check=("$build/venv/lint/bin/check-jsonschema" --quiet --builtin-schema)
    "${check[@]}" vendor.github-workflows docs/recipes/github-*.yml &&
        "${check[@]}" vendor.gitlab-ci docs/recipes/gitlab-*.yml &&
        { [[ ! $all ]] || "$(conda_prefix actionlint)/bin/actionlint" docs/recipes/github-*.yml; }
}

stage_lint() {
    say "Linters"
    local tools=$build/venv/lint/bin status=0
    make_environment lint python3 -r scripts/requirements-lint.txt
    configure_core
    sources '*.[ch]' | xargs "$tools/clang-format" --dry-run --Werror || status=1
    "$tools/ruff" format --check --quiet || status=1
    "$tools/ruff" check --quiet || status=1
    "$tools/mypy" || status=1
    "$tools/python" scripts/lib/check_floors.py || status=1
    shellcheck --external-sources .ci/run scripts/{demo,package,test} scripts/lib/*.sh || status=1
    lint_recipes || status=1
    maven_on_copy spotless:check || status=1
    sources '*.c' | xargs -P "$processors" -n 4 clang-tidy --quiet -p "$build/asan" 2>&1 |
        sed '/ generated\.$/d; / Processing file /d' || status=1
    return $status
}

stage_core() {
    say "The core's tests, under AddressSanitizer and UndefinedBehaviorSanitizer"
    build_core
    TIEBREAK_TEST_ALL=$all ctest --test-dir "$build/asan" --parallel "$processors" --output-on-failure
}

stage_java() {
    say "The Maven plugin and its unit tests"
    install_maven_plugin
    touch "$build/done/plugin"
}

stage_scenarios() {
    say "Scenarios on $(python3 --version) and $OLDEST_PYTEST, and with Maven"
    build_core --target trees_driver classifiers_driver outline_driver
    once scenarios install_for_scenarios
    if [[ $all ]]; then
        local prefix
        prefix=$(conda_prefix openjdk=8)
        TIEBREAK_TEST_JAVA8=$prefix scenarios main
    else
        scenarios main -m "not slow"
    fi
}

stage_newest() {
    local prefix python=python3
    if command -v micromamba >/dev/null; then
        prefix=$(conda_prefix python)
        python=$prefix/bin/python
    else
        say "Without micromamba on the PATH, python3 stands in for the newest Python"
    fi
    on_python newest "$python" pytest "$([[ $all ]] || echo "matrix and") not slow"
}

stage_matrix() {
    local row first second prefix
    for row in "${PYTHON_MATRIX[@]}"; do
        read -r first second <<<"$row"
        prefix=$(conda_prefix "$first")
        on_python "${first/=/-}" "$prefix/bin/python" "$second" "matrix and not slow"
    done
    once scenarios install_for_scenarios
    for row in "${MAVEN_MATRIX[@]}"; do
        read -r first second <<<"$row"
        prefix=$(conda_prefix "$first" "$second")
        # Maven must trust what the system does, such as a company's proxy.
        [[ ! -e $SYSTEM_TRUST ]] || ln -sf "$SYSTEM_TRUST" "$prefix/lib/jvm/lib/security/cacerts"
        say "Scenarios on $("$prefix/bin/javac" -version) and $second"
        JAVA_HOME=$prefix/lib/jvm PATH=$prefix/bin:$PATH \
            scenarios main -m "matrix and not slow" "${MAVEN_SCENARIOS[@]}"
    done
}

# Debian's cross compiler, with conda-forge's builds of the libraries.
stage_arm() {
    say "The core's tests on 64-bit Arm, under qemu"
    need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    local prefix
    prefix=$(CONDA_OVERRIDE_GLIBC=2.28 conda_prefix --platform=linux-aarch64 libgit2 libsqlite zlib)
    configure_tests arm -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
    build_in arm
    ctest --test-dir "$build/arm" --parallel "$processors" --output-on-failure
}

# ThreadSanitizer cannot start where the kernel spreads addresses widely.
stage_threads() {
    say "The core's threads, under ThreadSanitizer"
    local name names=(caches_test crowd_test forest_test learners_test)
    configure_tests tsan -DCMAKE_BUILD_TYPE=Debug -DTIEBREAK_SANITIZERS=thread
    build_in tsan --target "${names[@]}"
    for name in "${names[@]}"; do
        setarch --addr-no-randomize "$build/tsan/tests/core/$name"
    done
}

stage_fuzz() {
    say "Each parser, under libFuzzer"
    need_packages clang libclang-rt-dev
    configure_tests fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 \
        -DTIEBREAK_SANITIZERS=address,undefined,fuzzer-no-link
    build_in fuzz --target fuzzer
    once scenarios install_for_scenarios
    setarch --addr-no-randomize "$build/venv/main/bin/python" tests/fuzz/campaign.py \
        "$build/fuzz/tests/core/fuzzer" "$build/fuzz/findings" --seconds "${TIEBREAK_FUZZ_SECONDS:-20}"
}
