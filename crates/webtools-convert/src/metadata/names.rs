//! Authors' names, less what programs write where they have none.

use super::short_line;
use super::words::{Words, words};

/// A paper may have hundreds.
pub(crate) const MOST_AUTHORS: usize = 6;

static PLACEHOLDERS: Words = Words::new(
    "admin administrator administrador administrateur anonymous author default guest name none \
     no_author null owner root super_user undefined unknown user webmaster wpadmin microsoft_office_user \
     windows_user apache_poi openpyxl python-docx pptxgenjs un-named 管理员 佚名",
);

/// The names that are names, each once, parted by commas.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let mut kept: Vec<String> = Vec::new();
    for name in names.into_iter().filter_map(|name| name_in(name.as_ref())) {
        if kept.iter().any(|earlier| earlier.eq_ignore_ascii_case(&name)) {
            continue;
        } else if kept.len() == MOST_AUTHORS {
            return Some(kept.join(", ") + " et al.");
        }
        kept.push(name);
    }
    (!kept.is_empty()).then(|| kept.join(", "))
}

/// Whether a name is that of an account, such as `jdoe`, `j.doe` or `Editor2`.
pub(crate) fn is_handle(name: &str) -> bool {
    !name.contains(' ')
        && name.is_ascii()
        && (name.starts_with(char::is_lowercase)
            || name.contains(['_', '.'])
            || name.ends_with(char::is_numeric))
}

/// Whether a name has the form of a given name and a family name.
pub(crate) fn is_personal(name: &str) -> bool {
    static OF_GROUPS: Words = Words::new("the team staff editorial editors news store shop blog");
    matches!(name.split(' ').count(), 2 | 3)
        && !OF_GROUPS.occur_in(name)
        && !name.contains(char::is_numeric)
}

/// Whether two lists of names have a word in common.
pub(crate) fn overlap(one: &str, other: &str) -> bool {
    let other = other.to_lowercase();
    words(&one.to_lowercase()).any(|word| word.len() > 2 && other.contains(word))
}

fn name_in(written: &str) -> Option<String> {
    let line = short_line(written)?;
    let name = ["By ", "by ", "BY "].iter().find_map(|by| line.strip_prefix(by)).unwrap_or(&line);
    let name = name.trim_matches([' ', ',', ';', ':', '|']);
    let is_address = name.contains("://") || name.starts_with(['/', '#']) || is_email(name);
    let is_template = name.contains(['{', '<', '[', '©']);
    let is_blanked = name.trim_matches(['x', 'X']).is_empty();
    let is_name = name.contains(char::is_alphabetic) && !is_blanked && !PLACEHOLDERS.spell(name);
    (is_name && !is_address && !is_template).then(|| name.to_owned())
}

fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_are_listed() {
        let cases: [(&[&str], Option<&str>); 5] = [
            (&["By Harbour\n Office", "harbour office", "Pilot"], Some("Harbour Office, Pilot")),
            (
                &[
                    "Admin",
                    "https://example.com/me",
                    "desk@example.com",
                    "{{ name }}",
                    "42",
                    "xxxx",
                ],
                None,
            ),
            (&[&"long ".repeat(30)], None),
            (&["A", "B", "C", "D", "E", "F"], Some("A, B, C, D, E, F")),
            (&["A", "B", "C", "D", "E", "F", "G"], Some("A, B, C, D, E, F et al.")),
        ];
        for (names, listed) in cases {
            assert_eq!(list(names).as_deref(), listed);
        }
    }
}
