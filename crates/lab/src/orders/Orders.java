// A Swing form that writes its own state to a JSON file. Usage: java Orders.java STATE_FILE
import java.awt.GridLayout;
import java.io.IOException;
import java.nio.file.*;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.swing.*;
import javax.swing.tree.*;

public class Orders {
    static int tick;

    public static void main(String[] args) {
        SwingUtilities.invokeLater(() -> show(Path.of(args[0])));
    }

    static <T extends JComponent> T named(String name, T component) {
        component.getAccessibleContext().setAccessibleName(name);
        return component;
    }

    static String quote(Object text) {
        return '"' + String.valueOf(text).replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n") + '"';
    }

    static void show(Path path) {
        var frame = new JFrame("Orders");
        var log = new ArrayList<String>();
        var city = new JTextField();
        var cityLabel = new JLabel("City");
        cityLabel.setLabelFor(city);
        var notes = named("Notes", new JTextArea("one two three"));
        var secret = named("Secret", new JPasswordField("hunter2"));
        var gift = new JCheckBox("Gift");
        var size = named("Size", new JComboBox<>(new String[] {"Small", "Medium", "Large"}));
        var volume = named("Volume", new JSlider(0, 10, 2));
        var save = new JButton("Save");
        save.addActionListener(e -> log.add(quote("save")));
        var fields = Box.createVerticalBox();
        List.of(cityLabel, city, new JScrollPane(notes), secret, gift, size, volume, save).forEach(fields::add);

        var rows = IntStream.rangeClosed(1, 30).mapToObj(n -> new String[] {"Part " + n, "" + 2 * n});
        var orders = named("Orders", new JTable(rows.toArray(String[][]::new), new String[] {"Item", "Quantity"}));
        var names = IntStream.rangeClosed(1, 40).mapToObj(n -> "file" + n + ".txt");
        var files = named("Files", new JList<>(names.toArray(String[]::new)));
        var world = new DefaultMutableTreeNode("World");
        var europe = new DefaultMutableTreeNode("Europe");
        europe.add(new DefaultMutableTreeNode("Oslo"));
        world.add(europe);
        var places = named("Places", new JTree(world));
        var tabs = named("Pages", new JTabbedPane());
        tabs.add("General", new JPanel());
        tabs.add("Advanced", new JCheckBox("Verbose"));
        var lists = new JPanel(new GridLayout(4, 1));
        List.of(new JScrollPane(orders), new JScrollPane(files), new JScrollPane(places), tabs).forEach(lists::add);
        frame.setLayout(new GridLayout(1, 2));
        frame.add(fields);
        frame.add(lists);

        var file = new JMenu("File");
        var wrap = file.add(new JCheckBoxMenuItem("Wrap"));
        file.add("Options...").addActionListener(e -> {
            log.add(quote("options"));
            log.add(quote("OK " + JOptionPane.showInputDialog(frame, "Owner", "Options", JOptionPane.PLAIN_MESSAGE)));
        });
        frame.setJMenuBar(new JMenuBar());
        frame.getJMenuBar().add(file);

        new Timer(100, e -> {
            var state = """
                {"tick":%d,"city":%s,"notes":%s,"gift":%b,"size":%s,"volume":%d,"row":%d,"file":[%s],
                "expanded":%b,"tab":%s,"wrap":%b,"log":%s}""".formatted(
                ++tick, quote(city.getText()), quote(notes.getText()), gift.isSelected(), quote(size.getSelectedItem()),
                volume.getValue(), orders.getSelectedRow(), files.isSelectionEmpty() ? "" : quote(files.getSelectedValue()),
                places.isExpanded(new TreePath(europe.getPath())), quote(tabs.getTitleAt(tabs.getSelectedIndex())),
                wrap.isSelected(), log);
            try {
                Files.move(Files.writeString(Path.of(path + ".new"), state), path, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException held) {
                // A reader may hold the file for a moment; the next tick writes it again.
            }
        }).start();
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.setBounds(100, 100, 560, 480);
        frame.setVisible(true);
    }
}
