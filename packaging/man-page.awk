# Turns the overview and each command's help, one after another, into the sections of a man page.
# An option or a paragraph that several commands share appears once.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return (text ~ /^\./ ? "\\&" : "") text
}

# Running text is filled, and indented lines stay as they are.
function paragraph(first,    i, text, indented, was_indented) {
    text = ".PP\n"
    for (i = first; i <= count; i++) {
        indented = lines[i] ~ /^ /
        if (indented != was_indented + 0)
            text = text (indented ? ".EX\n" : ".EE\n")
        was_indented = indented
        text = text roff(lines[i]) "\n"
    }
    return text (indented ? ".EE\n" : "")
}

# Takes a line such as "  -o, --output PATH   write to PATH", and returns the option's last name.
function add_option(line,    form, entry) {
    sub(/^ +/, "", line)
    match(line, /  +/)
    form = substr(line, 1, RSTART - 1)
    line = substr(line, RSTART + RLENGTH)
    entry = ".TP\n\\fB" roff(form) "\\fR\n" roff(line) "\n"
    if (entry in takers) {
        takers[entry] = takers[entry] ", " command
    } else {
        takers[entry] = command
        entries[++entry_count] = entry
    }
    sub(/^-., /, "", form)
    sub(/[ [].*/, "", form)
    return form
}

function add_options(    i, names) {
    for (i = 2; i <= count; i++)
        names = names (i > 2 ? ", " : "") add_option(lines[i])
    page["COMMANDS"] = page["COMMANDS"] ".PP\nOptions: " roff(names) "\n"
}

function add_commands(    i) {
    for (i = 2; i <= count; i++) {
        match(substr(lines[i], 12), /  +/)
        page[section] = page[section] ".TP 10\n.B " roff(substr(lines[i], 3, 9)) "\n" \
                        roff(substr(lines[i], 12 + RSTART + RLENGTH - 1)) "\n"
    }
}

function add_once(text) {
    if (!(text in seen))
        page[section] = page[section] text
    seen[text] = 1
}

function end_paragraph() {
    if (lines[1] == "Commands:") {
        add_commands()
    } else if (lines[1] == "Options:") {
        add_options()
        section = "NOTES"
    } else if (lines[1] == "Examples:" || in_examples) {
        section = command ? "COMMANDS" : "EXAMPLES"
        page[section] = page[section] paragraph(in_examples ? 1 : 2)
        in_examples = 1
    } else if (count) {
        add_once(paragraph(1))
    }
    count = 0
    lines[1] = ""
}

/^Usage: / {
    if (count)
        end_paragraph()
    in_examples = 0
    command = NR > 1 ? $3 : ""
    section = command ? "COMMANDS" : "DESCRIPTION"
    usage = roff(substr($0, length("Usage: ") + 1))
    if (command)
        page[section] = page[section] ".SS \"" usage "\"\n"
    else
        page["SYNOPSIS"] = "\\fB" usage "\\fR\n"
    next
}
/^$/ { end_paragraph(); next }
{ lines[++count] = $0 }

END {
    end_paragraph()
    for (i = 1; i <= entry_count; i++)
        page["OPTIONS"] = page["OPTIONS"] entries[i] ".br\nFor " takers[entries[i]] ".\n"
    printf ".TH WARPMEM 1 \"\" \"%s\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n", version
    print ".SH NAME\nwarpmem \\- trace-driven GPU memory analyzer"
    sections = split("SYNOPSIS DESCRIPTION EXAMPLES COMMANDS OPTIONS NOTES", order)
    for (i = 1; i <= sections; i++)
        printf ".SH %s\n%s", order[i], page[order[i]]
}
