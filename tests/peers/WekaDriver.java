import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.Utils;

/** Reads jobs (a classifier with its options, an ARFF table, END) and prints each model and END. */
public class WekaDriver {
    private static final String END = "%% end";

    public static void main(String[] arguments) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        for (String job; (job = in.readLine()) != null; ) {
            StringBuilder table = new StringBuilder();
            for (String line; !(line = in.readLine()).equals(END); ) {
                table.append(line).append('\n');
            }
            try {
                out.println(run(job.split(" "), table.toString()));
            } catch (Exception error) {
                out.println("ERROR " + error);
            }
            out.println(END);
            out.flush();
        }
    }

    private static String run(String[] words, String table) throws Exception {
        Instances data = new Instances(new StringReader(table));
        data.setClassIndex(data.numAttributes() - 1);
        String[] options = java.util.Arrays.copyOfRange(words, 1, words.length);
        String name = "weka.classifiers.trees." + words[0];
        Classifier model = (Classifier) Utils.forName(Classifier.class, name, options);
        model.buildClassifier(data);
        Evaluation training = new Evaluation(data);
        training.evaluateModel(model, data);
        return model + "\n\n" + training.toMatrixString();
    }
}
