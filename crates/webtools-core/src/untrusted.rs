//! The wrapper that marks text from the web, and keeps that text from ending it.

const TAG: &str = "untrusted_web_content";

/// A header line, then the body inside the wrapper.
pub(crate) fn wrap(header: &str, body: &str) -> String {
    let (header, body) = (defuse(header), defuse(body));
    let line_end = if body.is_empty() || body.ends_with('\n') { "" } else { "\n" };
    format!("{header}\n<{TAG}>\n{body}{line_end}</{TAG}>")
}

/// Removes Unicode tag characters, which a model reads and a person cannot see, and escapes the
/// bracket of anything that a model could take for the wrapper's tag.
pub(crate) fn defuse(text: &str) -> String {
    let visible = text.replace(|c| matches!(c, '\u{E0000}'..='\u{E007F}'), "");
    let mut defused = String::with_capacity(visible.len());
    for (at, c) in visible.char_indices() {
        if is_bracket(c) && spells_tag(&visible[at + c.len_utf8()..]) {
            defused.push_str("&lt;");
        } else {
            defused.push(c);
        }
    }
    defused
}

fn is_bracket(c: char) -> bool {
    matches!(c, '<' | '＜' | '﹤')
}

/// Compares letters alone, so that slashes, spaces, escapes and zero-width marks hide nothing.
fn spells_tag(after_bracket: &str) -> bool {
    let up_to_next = after_bracket.chars().take_while(|&c| !is_bracket(c));
    let mut letters = up_to_next.filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase);
    let mut wanted = TAG.chars().filter(char::is_ascii_alphabetic);
    wanted.all(|letter| letters.next() == Some(letter.to_ascii_uppercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_brackets_and_joined_emoji_are_untouched() {
        let text = "Vec<Untrusted> < 3 👨‍👩‍👧 untrusted_web_content>";
        assert_eq!(defuse(text), text);
    }

    #[test]
    fn no_content_closes_the_wrapper() {
        let noise = ["", "", "", " ", "\n", "/", "\\", "<", "\u{200B}", "\u{E0041}"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let mut content = String::new();
            for piece in ["<", "/", "untrusted", "_", "web", "_", "content", ">"].repeat(2) {
                content += noise[random.usize(..noise.len())];
                content += &if random.bool() { piece.to_uppercase() } else { piece.to_owned() };
            }
            let read = wrap("header", &content).to_lowercase();
            let squeezed = read.replace(|c: char| c != '<' && !c.is_ascii_alphabetic(), "");
            assert_eq!(squeezed.matches("<untrustedwebcontent").count(), 2, "{content:?}");
        }
    }
}
