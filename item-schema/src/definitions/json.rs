//! Changes values in a JSON file, and keeps the text of all the others.

use item_model::{Json, Lexer, Locator, Path, offset_in};

/// The text after the members `changes` of the object at `keys` have gone from their first value to their second. A
/// member that it lacks is added.
pub(super) fn rewrite(
    text: &str,
    keys: &[&str],
    changes: &[(&str, &Json, &Json)],
) -> Result<String, String> {
    let text = if text.trim().is_empty() { "{\n}\n" } else { text };
    let [key, rest @ ..] = keys else {
        let changes =
            Vec::from_iter(changes.iter().map(|(key, old, new)| (*key, *old, Some(*new))));
        return object(text, &changes).ok_or_else(|| "expected an object".to_owned());
    };
    match Locator::new(text).find(&Path::key(key)) {
        Ok(inner) => {
            let start = offset_in(text, inner);
            Ok([&text[..start], &rewrite(inner, rest, changes)?, &text[start + inner.len()..]]
                .concat())
        }
        Err(_) => {
            rewrite(&rewrite(text, &[], &[(key, &Json::Null, &Json::object([]))])?, keys, changes)
        }
    }
}

fn value(text: &str, old: &Json, new: &Json) -> String {
    let keys =
        old.members().iter().chain(new.members().iter().filter(|(key, _)| old.get(key).is_none()));
    let changes =
        keys.map(|(key, _)| (key.as_str(), old.get(key).unwrap_or(&Json::Null), new.get(key)));
    let changes = Vec::from_iter(changes.filter(|(key, ..)| old.get(key) != new.get(key)));
    matches!(new, Json::Object(_))
        .then(|| object(text, &changes))
        .flatten()
        .unwrap_or_else(|| inline(new))
}

/// A change to `None` removes the member. The result is `None` if the text is no object.
fn object(text: &str, changes: &[(&str, &Json, Option<&Json>)]) -> Option<String> {
    let mut waiting = std::collections::HashMap::<_, _>::from_iter(
        changes.iter().map(|(key, old, new)| (*key, (*old, *new, false))),
    );
    let mut lexer = Lexer::new(text);
    lexer.eat(b'{')?;
    let (opening, mut members) = (lexer.offset(), Vec::new());
    // Each member has the white space before it. The space after the last one stays with the closing brace.
    let (mut end, mut gap, mut is_first) = (opening, "", true);
    while lexer.has_next(b'}', std::mem::take(&mut is_first))? {
        lexer.peek();
        let start = lexer.offset();
        gap = text[end..start].rsplit(',').next()?;
        let key = lexer.key()?.to_owned();
        let own = lexer.value()?;
        end = lexer.offset();
        let head = &text[start..end - own.len()];
        match waiting.get_mut(&*key) {
            None => members.push(format!("{gap}{head}{own}")),
            Some((old, new, is_done)) => {
                members.extend(new.map(|new| format!("{gap}{head}{}", value(own, old, new))));
                *is_done = true;
            }
        }
    }
    let gap = match (gap, members.is_empty()) {
        ("", true) if text[end..].trim_start_matches([' ', '\r']).starts_with('\n') => "\n  ",
        ("", _) => " ",
        (gap, _) => gap,
    };
    for (key, _, new) in changes.iter().filter(|(key, ..)| !waiting[key].2) {
        let gap = if members.is_empty() && gap == " " { "" } else { gap };
        members.extend(new.map(|new| format!("{gap}{}: {}", Json::from(*key), inline(new))));
    }
    Some(format!("{}{}{}", &text[..opening], members.join(","), &text[end..]))
}

fn inline(json: &Json) -> String {
    match json {
        Json::Array(elements) => {
            format!("[{}]", Vec::from_iter(elements.iter().map(inline)).join(", "))
        }
        Json::Object(members) => {
            let members = members
                .iter()
                .map(|(key, value)| format!("{}: {}", Json::from(key.as_str()), inline(value)));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        _ => json.to_string(),
    }
}
