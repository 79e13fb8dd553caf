package adjudge;

import com.sun.source.tree.*;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import javax.tools.SimpleJavaFileObject;

/** A source file that can be changed between compilations. Its lines keep their numbers. */
final class Source extends SimpleJavaFileObject {
    final String path;
    String text;
    CompilationUnitTree tree;
    final Set<String> usedNames = new HashSet<>();

    Source(Path folder, Path file) throws IOException {
        super(file.toUri(), Kind.SOURCE);
        path = folder.relativize(file).toString();
        text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    @Override public String getName() { return path; }

    @Override public CharSequence getCharContent(boolean ignoreErrors) { return text; }

    @Override public boolean isNameCompatible(String name, Kind kind) {
        return kind == Kind.SOURCE && ("/" + path).endsWith("/" + name + ".java");
    }

    void setTree(CompilationUnitTree parsed) {
        tree = parsed;
        usedNames.clear();
        new TreeScanner<Void, Void>() {
            @Override public Void visitIdentifier(IdentifierTree name, Void nothing) {
                usedNames.add(name.getName().toString());
                return null;
            }

            @Override public Void visitMemberSelect(MemberSelectTree name, Void nothing) {
                usedNames.add(name.getIdentifier().toString());
                return super.visitMemberSelect(name, nothing);
            }
        }.scan(tree, null);
    }

    String stem() { return path.replaceAll(".*/|\\.java$", ""); }

    /** What stands before the names of its classes: "a.b.", or nothing. */
    String prefix() { return tree.getPackageName() == null ? "" : tree.getPackageName() + "."; }

    List<String> typeNames() {
        List<String> names = new ArrayList<>();
        for (var type : tree.getTypeDecls())
            if (type instanceof ClassTree) names.add(((ClassTree) type).getSimpleName().toString());
        return names;
    }

    void replace(long start, long end, String replacement) {
        String lineBreaks = text.substring((int) start, (int) end).replaceAll("[^\r\n]", "");
        text = text.substring(0, (int) start) + replacement + lineBreaks + text.substring((int) end);
    }
}
