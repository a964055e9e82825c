import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Prints the path, name and last line of each method that javac's parser finds. Only Java can call that parser. */
class ListMethods {
    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (Path path : Files.walk(root).filter(file -> file.toString().endsWith(".java")).toList()) {
            var task = (JavacTask) compiler.getTask(null, files, problem -> {}, null, null, files.getJavaFileObjects(path));
            for (CompilationUnitTree unit : task.parse()) {
                print(root.relativize(path).toString().replace('\\', '/'), unit, Trees.instance(task));
            }
        }
    }

    static void print(String path, CompilationUnitTree unit, Trees trees) {
        new TreeScanner<Void, CharSequence>() {
            @Override
            public Void visitClass(ClassTree tree, CharSequence outer) {
                return super.visitClass(tree, tree.getSimpleName());
            }

            @Override
            public Void visitMethod(MethodTree tree, CharSequence owner) {
                if (tree.getBody() != null) {
                    long end = trees.getSourcePositions().getEndPosition(unit, tree);
                    var name = tree.getName().contentEquals("<init>") ? owner : tree.getName();
                    System.out.println(path + "\t" + name + "\t" + unit.getLineMap().getLineNumber(end - 1));
                }
                return super.visitMethod(tree, owner);
            }
        }.scan(unit, "");
    }
}
