//! Puts users' text into the TOML and JSON files that we write.

/// A TOML or JSON string. JSON's escapes are all TOML's too, and leave out only DEL.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7F', "\\u007F")
}

/// Replaces each `{key}` once, never looking inside a value.
pub fn fill(template: &str, values: &[(&str, String)]) -> String {
    let line = |line: &str| {
        let value = values.iter().find(|(key, _)| line.contains(key));
        value.map_or(line.into(), |(key, value)| line.replace(key, value)) + "\n"
    };
    template.lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        let values = [("{a}", quoted("\"{b}\"\\")), ("{b}", quoted("2"))];
        assert_eq!(fill("a = {a}\nb = {b}\n", &values), "a = \"\\\"{b}\\\"\\\\\"\nb = \"2\"\n");
    }
}
