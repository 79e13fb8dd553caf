package adjudge;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/**
 * Compiles the folders .tests and .hand-in into `classes`, and lists the tests' classes.
 *
 * <p>Arguments: a mode, then the names of the classes that a hand-in is expected to have, or * for
 * any. The mode "strict" fails on any error. "lenient" cuts out the parts of the tests that do not
 * compile. "list" compiles nothing, and lists the test methods.
 */
public final class Compile {
    private static final int COMPILE_ERROR = 1, MAX_ROUNDS = 20, MAX_ERRORS_SHOWN = 20;
    private static final Pattern FRAMEWORK = Pattern.compile(
        "(adjudge|junit|org\\.(junit|opentest4j|assertj|hamcrest))\\..*");
    private static final Pattern TEST_ANNOTATION = Pattern.compile(
        "org\\.junit\\.(Test|experimental\\.theories\\.Theory|platform\\.commons\\.annotation\\.Testable)");
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private final StandardJavaFileManager files = JAVAC.getStandardFileManager(null, null, null);
    private final List<Source> tests = read(".tests"), handIn = read(".hand-in");
    private DiagnosticCollector<JavaFileObject> diagnostics;
    private SourcePositions positions;

    private Compile() throws IOException {}

    public static void main(String[] args) throws IOException {
        Compile compile = new Compile();
        Files.createDirectories(Path.of("classes"));
        if (args[0].equals("list")) compile.listMethods();
        else if (!compile.run(args[0].equals("lenient"), List.of(args))) System.exit(COMPILE_ERROR);
    }

    private static List<Source> read(String name) throws IOException {
        List<Source> sources = new ArrayList<>();
        Path folder = Files.createDirectories(Path.of(name));
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).sorted().toArray(Path[]::new))
                sources.add(new Source(folder, file));
        }
        return sources;
    }

    private JavacTask parse() throws IOException {
        List<Source> sources = new ArrayList<>(handIn);
        sources.addAll(tests);
        diagnostics = new DiagnosticCollector<>();
        var options = List.of("-proc:none", "-g", "-parameters", "-nowarn", "-Xmaxerrs", "10000",
            "-implicit:none", "-d", "classes");
        JavacTask task = (JavacTask) JAVAC.getTask(null, files, diagnostics, options, null, sources);
        positions = Trees.instance(task).getSourcePositions();
        Iterator<Source> each = sources.iterator();
        if (each.hasNext()) for (CompilationUnitTree tree : task.parse()) each.next().setTree(tree);
        return task;
    }

    private boolean run(boolean isLenient, List<String> expected) throws IOException {
        JavacTask task = parse();
        if (leaveOutIntruders() | keepImportedNames(expected)) task = parse();
        List<String> messages = new ArrayList<>();
        for (int round = 0; ; round++) {
            if (errors().isEmpty() && !(tests.isEmpty() && handIn.isEmpty())) task.generate();
            var errors = errors();
            if (errors.isEmpty()) break;
            if (leaveOutUnused(errors, expected)) {
                task = parse();
                continue;
            }
            errors.stream().limit(MAX_ERRORS_SHOWN).forEach(each -> messages.add(each.toString()));
            if (!isLenient || round == MAX_ROUNDS || !cutOut(errors)) {
                messages.forEach(System.out::println);
                return false;
            }
            task = parse();
        }
        List<String> classes = new ArrayList<>();
        for (Source test : tests) addClasses(test, test.prefix(), test.tree.getTypeDecls(), classes);
        Files.write(Path.of("errors"), messages);
        Files.write(Path.of("test-classes"), classes);
        return true;
    }

    private List<Diagnostic<? extends JavaFileObject>> errors() {
        return diagnostics.getDiagnostics().stream()
            .filter(each -> each.getKind() == Diagnostic.Kind.ERROR).collect(Collectors.toList());
    }

    private static void addClasses(Source test, String prefix, List<? extends Tree> members, List<String> names) {
        for (Tree member : members) {
            if (!(member instanceof ClassTree)) continue;
            ClassTree type = (ClassTree) member;
            boolean isInner = prefix.endsWith("$") && !type.getModifiers().getFlags().contains(Modifier.STATIC);
            // JUnit finds the inner ones itself.
            if (!isInner) names.add(prefix + type.getSimpleName() + "\t" + test.path);
            addClasses(test, prefix + type.getSimpleName() + "$", type.getMembers(), names);
        }
    }

    /** Those are the student's own tests, and files that would replace the tests' or JUnit's classes. */
    private boolean leaveOutIntruders() {
        Set<String> taken = new HashSet<>();
        for (Source test : tests) {
            for (String name : test.typeNames()) taken.add(test.prefix() + name);
            // A class of such a name would hide a package.
            for (String name : List.of("org", "java", "junit", "adjudge")) taken.add(test.prefix() + name);
        }
        boolean hasChanged = handIn.removeIf(source -> FRAMEWORK.matcher(source.prefix()).matches()
            || source.typeNames().stream().anyMatch(name -> taken.contains(source.prefix() + name)));
        List<Source> ownTests = handIn.stream().filter(Compile::importsFramework).collect(Collectors.toList());
        if (ownTests.isEmpty()) return hasChanged;
        Set<String> usedNames = new HashSet<>();
        Stream.concat(tests.stream(), handIn.stream()).filter(source -> !ownTests.contains(source))
            .forEach(source -> usedNames.addAll(source.usedNames));
        usedNames.remove("Test");
        ownTests.removeIf(source -> !Collections.disjoint(source.typeNames(), usedNames));
        return handIn.removeAll(ownTests) || hasChanged;
    }

    /** An error in a file that nobody asked for, and that nothing uses, costs nothing. */
    private boolean leaveOutUnused(List<Diagnostic<? extends JavaFileObject>> errors, List<String> expected) {
        if (expected.contains("*")) return false;
        Set<String> names = new HashSet<>(expected);
        tests.forEach(test -> names.addAll(test.usedNames));
        List<Source> unused = new ArrayList<>(handIn);
        for (boolean hasGrown = true; hasGrown; ) {
            hasGrown = unused.removeIf(source -> {
                boolean isUsed = names.contains(source.stem()) || !Collections.disjoint(source.typeNames(), names);
                if (isUsed) names.addAll(source.usedNames);
                return isUsed;
            });
        }
        return errors.stream().anyMatch(error -> unused.contains(error.getSource())) && handIn.removeAll(unused);
    }

    private static boolean importsFramework(Source source) {
        return source.tree.getImports().stream()
            .anyMatch(each -> FRAMEWORK.matcher(each.getQualifiedIdentifier().toString()).matches());
    }

    /**
     * A class in a test's own package wins over one that it imports with a *. So where the student has
     * an `Assert` or an `Arrays` that nobody asked for, the test imports the real one by name.
     */
    private boolean keepImportedNames(List<String> expected) throws IOException {
        boolean hasChanged = false;
        for (Source test : tests) {
            Map<String, String> imported = new HashMap<>();
            List<String> packages = new ArrayList<>(List.of("java.lang."));
            for (ImportTree each : test.tree.getImports()) {
                String name = each.getQualifiedIdentifier().toString();
                if (name.endsWith("*")) packages.add(name.replace("*", ""));
                else imported.put(name.substring(name.lastIndexOf('.') + 1), "");
            }
            for (Source source : handIn) {
                if (!source.prefix().equals(test.prefix())) continue;
                for (String name : source.typeNames())
                    for (String prefix : packages) {
                        boolean isExpected = expected.contains(name) || expected.contains("*");
                        if ((!isExpected || FRAMEWORK.matcher(prefix).matches()) && isPublicClass(prefix + name))
                            imported.putIfAbsent(name, "import " + prefix + name + ";");
                    }
            }
            String imports = String.join("", imported.values());
            if (imports.isEmpty()) continue;
            Tree declaration = test.tree.getPackage();
            long end = declaration == null ? 0 : positions.getEndPosition(test.tree, declaration);
            test.replace(end, end, imports);
            hasChanged = true;
        }
        return hasChanged;
    }

    private static boolean isPublicClass(String name) {
        try {
            Class<?> found = Class.forName(name, false, Compile.class.getClassLoader());
            return java.lang.reflect.Modifier.isPublic(found.getModifiers());
        } catch (ClassNotFoundException | LinkageError absent) {
            return false;
        }
    }

    /** A method with an error in its body will throw. Any other member with one is removed. */
    private boolean cutOut(List<Diagnostic<? extends JavaFileObject>> errors) {
        boolean hasChanged = false;
        for (Source test : tests) {
            TreeMap<Long, Tree> parts = new TreeMap<>();
            for (var error : errors) {
                if (error.getSource() != test) continue;
                List<Tree> outermost = new ArrayList<>(test.tree.getImports());
                outermost.addAll(test.tree.getTypeDecls());
                Tree part = partAt(test, outermost, error.getPosition());
                if (part != null) parts.put(positions.getStartPosition(test.tree, part), part);
            }
            Deque<Tree> lastFirst = new ArrayDeque<>();
            long end = -1;
            for (var part : parts.entrySet()) {
                if (part.getKey() < end) continue;
                end = positions.getEndPosition(test.tree, part.getValue());
                lastFirst.push(part.getValue());
            }
            for (Tree part : lastFirst)
                test.replace(positions.getStartPosition(test.tree, part), positions.getEndPosition(test.tree, part),
                    standIn(test, part));
            hasChanged |= !lastFirst.isEmpty();
        }
        return hasChanged;
    }

    private static String standIn(Source test, Tree part) {
        if (!(part instanceof BlockTree)) return "";
        // An initializer must be able to end normally, and a method that returns something must not.
        boolean isBody = TreePath.getPath(test.tree, part).getParentPath().getLeaf() instanceof MethodTree;
        return "{ " + (isBody ? "" : "if (true) ") + "throw new adjudge.NotCompiled(); }";
    }

    private Tree partAt(Source test, List<? extends Tree> parts, long position) {
        for (Tree part : parts) {
            if (position < positions.getStartPosition(test.tree, part)
                || position >= positions.getEndPosition(test.tree, part)) continue;
            List<? extends Tree> inner = List.of();
            if (part instanceof ClassTree) inner = ((ClassTree) part).getMembers();
            else if (part instanceof MethodTree && ((MethodTree) part).getBody() != null)
                inner = List.of(((MethodTree) part).getBody());
            Tree smaller = partAt(test, inner, position);
            return smaller == null ? part : smaller;
        }
        return null;
    }

    /** javac knows the tests' classes and annotations though the code that they test is missing. */
    private void listMethods() throws IOException {
        JavacTask task = parse();
        if (!errors().isEmpty()) {
            errors().forEach(System.out::println);
            System.exit(COMPILE_ERROR);
        }
        if (!tests.isEmpty()) task.analyze();
        Set<String> methods = new LinkedHashSet<>();
        for (Source test : tests)
            for (String name : test.typeNames())
                listMethods(task, task.getElements().getTypeElement(test.prefix() + name), test.path, methods);
        Files.write(Path.of("test-methods"), methods);
    }

    private static void listMethods(JavacTask task, TypeElement type, String path, Set<String> methods) {
        if (type == null) return;
        var members = task.getElements().getAllMembers(type);
        boolean isJUnit3 = members.stream().anyMatch(member -> member.getSimpleName().contentEquals("runBare"));
        if (!type.getModifiers().contains(Modifier.ABSTRACT))
            for (ExecutableElement method : ElementFilter.methodsIn(members))
                if (isMarkedAsTest(method, 3) || isJUnit3 && method.getSimpleName().toString().startsWith("test"))
                    methods.add(type.getQualifiedName() + "." + method.getSimpleName() + "\t" + path);
        for (TypeElement nested : ElementFilter.typesIn(type.getEnclosedElements()))
            listMethods(task, nested, path, methods);
    }

    private static boolean isMarkedAsTest(Element element, int depth) {
        return depth > 0 && element.getAnnotationMirrors().stream().map(AnnotationMirror::getAnnotationType)
            .anyMatch(type -> TEST_ANNOTATION.matcher(type.toString()).matches()
                || isMarkedAsTest(type.asElement(), depth - 1));
    }
}
