import java.io.File;
import java.util.Map;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Opens each file as Protégé does, and saves it beside itself in each syntax. Prints what is not OWL 2 DL. */
public class Save {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntology ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(file));
            OWLDocumentFormat read = ontology.getOWLOntologyManager().getOntologyFormat(ontology);
            if (read.getOntologyLoaderMetaData() instanceof org.semanticweb.owlapi.io.RDFParserMetaData parsed) {
                parsed.getUnparsedTriples().forEach(triple -> System.out.println("Not understood: " + triple));
            }
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(System.out::println);
            Map<String, PrefixDocumentFormat> syntaxes = Map.of(
                "rdfxml", new RDFXMLDocumentFormat(),
                "turtle", new TurtleDocumentFormat(),
                "owlxml", new OWLXMLDocumentFormat(),
                "functional", new FunctionalSyntaxDocumentFormat(),
                "manchester", new ManchesterSyntaxDocumentFormat());
            for (var syntax : syntaxes.entrySet()) {
                syntax.getValue().copyPrefixesFrom(read.asPrefixOWLOntologyFormat());
                ontology.saveOntology(syntax.getValue(), IRI.create(new File(file + "." + syntax.getKey() + ".owl")));
            }
        }
    }
}
