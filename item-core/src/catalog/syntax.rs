//! TOML's syntax errors, in a designer's words.

/// A place in the text, and what is wrong there.
type Fault = (Option<usize>, String);

/// After its first error the parser has lost its way, so later ones count only if their line shows a known slip.
pub(super) fn explain(text: &str, errors: &[toml::de::Error]) -> Vec<Fault> {
    let mut offsets = Vec::from_iter(
        errors.iter().map(|error| (error.span().map_or(0, |span| span.start), error)),
    );
    offsets.sort_by_key(|(offset, _)| *offset);
    let Some((first, error)) = offsets.first() else { return Vec::new() };
    let code = without_strings(text);
    let (mut faults, mut done) = (Vec::new(), 0);
    for (offset, _) in &offsets {
        let offset = (*offset).min(code.len());
        if offset < done {
            continue;
        }
        let start = code[..offset].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        let end = code[offset..]
            .iter()
            .position(|byte| *byte == b'\n')
            .map_or(code.len(), |at| offset + at);
        let slip = slip(&code[start..end]).map(|(at, cause)| (Some(start + at), cause));
        let is_first = done == 0;
        faults.extend(slip.or_else(|| {
            is_first.then(|| match unclosed(&code).filter(|at| at <= first) {
                Some(at) => (Some(at), format!("this `{}` is never closed", char::from(code[at]))),
                None => {
                    (error.span().map(|span| span.start), format!("not TOML: {}", error.message()))
                }
            })
        }));
        done = end + 1;
    }
    faults
}

/// The text with `"` in place of each byte of a string, and spaces in place of comments.
fn without_strings(text: &str) -> Vec<u8> {
    let (mut code, mut at) = (text.as_bytes().to_vec(), 0);
    while let Some(&byte) = code.get(at) {
        let rest = &text.as_bytes()[at..];
        let line = || rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len());
        let (length, filler) = match byte {
            b'#' => (line(), b' '),
            b'"' | b'\'' => {
                let quote = &rest[..if rest.starts_with(&[byte; 3]) { 3 } else { 1 }];
                let mut end = quote.len();
                while end < rest.len()
                    && !rest[end..].starts_with(quote)
                    && (quote.len() == 3 || rest[end] != b'\n')
                {
                    end += 1 + usize::from(byte == b'"' && rest[end] == b'\\');
                }
                let is_closed = rest.get(end) == Some(&byte);
                ((end + if is_closed { quote.len() } else { 0 }).min(rest.len()), b'"')
            }
            _ => (1, byte),
        };
        code[at..at + length].fill(filler);
        at += length;
    }
    code
}

/// The first bracket that nothing closes.
fn unclosed(code: &[u8]) -> Option<usize> {
    let mut open = Vec::new();
    for (at, byte) in code.iter().enumerate() {
        match (byte, open.last().map(|at: &usize| code[*at])) {
            (b'{' | b'[', _) => open.push(at),
            (b'}', Some(b'{')) | (b']', Some(b'[')) => _ = open.pop(),
            (b'}' | b']', _) => return open.pop(),
            _ => {}
        }
    }
    open.first().copied()
}

/// A decimal comma, or a word without quotes, where a line has a value.
fn slip(line: &[u8]) -> Option<(usize, String)> {
    let is_part =
        |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"._-/ ".contains(byte);
    let word_at = |at: usize| {
        let rest = line[at..].trim_ascii_start();
        let (word, after) = rest.split_at(rest.iter().take_while(|byte| is_part(byte)).count());
        (
            line.len() - rest.len(),
            String::from_utf8_lossy(word.trim_ascii_end()).into_owned(),
            after,
        )
    };
    let first = line.iter().position(|byte| *byte == b'=')?;
    (first..line.len()).filter(|at| b"=[,".contains(&line[*at])).find_map(|at| {
        let (start, word, after) = word_at(at + 1);
        if word.parse::<i64>().is_ok() && line[at] == b'=' && after.starts_with(b",") {
            let (_, fraction, after) = word_at(line.len() - after.len() + 1);
            let is_fraction = fraction.parse::<u64>().is_ok() && !after.starts_with(b"=");
            return is_fraction.then(|| (start, format!("a number has a point and no comma: write {word}.{fraction}, or {word}{fraction} if it is whole")));
        }
        let is_text = word.starts_with(|c: char| c.is_alphabetic() || c == '/') && !after.starts_with(b"=");
        match word.to_ascii_lowercase() {
            _ if !is_text || ["true", "false", "inf", "nan"].contains(&&*word) => None,
            lower if lower == "true" || lower == "false" => Some((start, format!("write {lower}, in lower case"))),
            _ => Some((start, format!("text goes in quotes: write \"{word}\""))),
        }
    })
}
