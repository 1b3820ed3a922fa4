//! Bad arguments, made from each tool's own schema, get a coded error and harm nothing.

use lab::{Client, Desktop, Reply, Value, json};

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A value that the schema allows.
fn example(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "string" => schema["enum"].get(0).cloned().unwrap_or(json!("%")),
        "boolean" => json!(false),
        "array" => json!(vec![
            example(&schema["items"]);
            schema["minItems"].as_u64().unwrap_or(0) as usize
        ]),
        "object" => {
            let is_required = |name: &str| {
                schema["required"].as_array().is_some_and(|it| it.contains(&name.into()))
            };
            let required = properties(schema).filter(|(name, _)| is_required(name));
            required.map(|(name, property)| (name, example(property))).collect()
        }
        _ => schema.get("minimum").cloned().unwrap_or(json!(1)),
    }
}

/// Values that it does not.
fn violations(schema: &Value) -> Vec<Value> {
    let mut values = match schema["type"].as_str().unwrap() {
        "string" if schema["enum"].is_array() => vec![json!("no such choice"), json!(""), json!(7)],
        "string" => vec![json!(["a"])],
        "boolean" => vec![json!("yes"), json!(2), json!([])],
        "integer" => vec![json!("one"), json!(1.5), json!(1e30), json!(true)],
        "number" => vec![json!("one"), json!("NaN"), json!("1e999"), json!([1])],
        _ => vec![json!("[1, 2"), json!(true), json!([{"no": {"such": "item"}}])],
    };
    values.push(json!({"an": "object"}));
    values.extend(schema["minimum"].as_f64().map(|min| json!(min - 1.0)));
    values.extend(schema["maximum"].as_f64().map(|max| json!(max + 1.0)));
    values
}

/// Values at the edge of what it allows.
fn extremes(schema: &Value) -> Vec<Value> {
    match schema["type"].as_str().unwrap() {
        "string" => vec![json!(""), json!("%\0"), json!("%🦊".repeat(50_001))],
        "integer" => vec![json!(0), json!(i32::MIN), json!(u32::MAX), json!(u64::MAX)],
        "number" => vec![json!(1e-300), json!(-1e300), json!(1e300)],
        "array" => {
            vec![json!([]), json!([i32::MIN, i32::MIN, i32::MAX, i32::MAX]), json!(vec![0; 50_000])]
        }
        _ => Vec::new(),
    }
}

/// Calls each tool with each of its arguments, in turn, set to each of `values`.
fn each_call(
    server: &mut Client,
    values: fn(&Value) -> Vec<Value>,
    judge: fn(&str, &Reply) -> bool,
) {
    for tool in server.tools() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        // A registry value may be any JSON, which its `type` then judges.
        let is_typed = |argument: &str| (name, argument) != ("Registry", "value");
        for (argument, property) in properties(schema).filter(|(argument, _)| is_typed(argument)) {
            for value in values(property) {
                let mut arguments = example(schema);
                if name == "WaitFor" {
                    (arguments["text"], arguments["timeout"]) = (json!("%"), json!(0.01));
                }
                // With a place to act on, the value gets as far as the action.
                if schema["properties"]["loc"].is_object()
                    && !["label", "target"].contains(&&**argument)
                {
                    arguments["loc"] = json!([200, 200]);
                }
                let shown: String = value.to_string().chars().take(60).collect();
                arguments[argument] = value;
                let reply = server.call(name, arguments);
                assert!(judge(argument, &reply), "{name} {argument}={shown} gave {reply}");
            }
        }
    }
    server.ok("ControlStatus", json!({}));
}

lab::on_both! {
    fn a_wrong_value_is_refused_by_the_name_of_its_field(desktop: &Desktop) {
        each_call(&mut desktop.serve(), violations, |argument, reply| {
            reply.is_error() && reply.code() == "INVALID_ARGUMENT" && reply.message().contains(argument)
        });
    }

    fn an_extreme_value_causes_no_fault_and_no_flood(desktop: &Desktop) {
        let is_sound =
            |_: &str, reply: &Reply| reply.text().len() < 80_000 && !reply.contains("fault in deskhand");
        // The tools that change files and processes are not let loose on such values.
        each_call(&mut desktop.serve_with(&["--read-only"]), extremes, is_sound);
        let _form = lab::Form::native(desktop);
        let input = "Click,Type,Move,Scroll,Shortcut,Act,MultiSelect,MultiEdit,ControlStatus";
        each_call(&mut desktop.serve_with(&["--tools", input]), extremes, is_sound);
    }
}

#[test]
fn every_tool_refuses_unknown_missing_and_oversized_arguments() {
    let desktop = Desktop::windowless();
    let mut server = desktop.serve();
    let deep = (0..20).fold(json!(1), |inner, _| json!([inner]));
    for tool in server.tools() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let reply = server.call(name, json!({"no_such_argument": 1}));
        assert_eq!(reply.code(), "INVALID_ARGUMENT");
        reply.assert_contains("no_such_argument");
        if let Some(first) = schema["required"][0].as_str() {
            server.call(name, json!({})).assert_contains(&format!("`{first}` is required"));
        }
        for value in [deep.clone(), json!(vec![0; 100_001])] {
            assert_eq!(server.call(name, json!({"any": value})).code(), "TOO_LARGE", "{name}");
        }
    }
}

#[test]
fn a_mistake_is_answered_with_what_was_probably_meant() {
    let desktop = Desktop::windowless();
    let mut server = desktop.serve();
    for (tool, arguments, message) in [
        ("Clik", json!({}), r#"there is no tool "Clik" here; did you mean "Click"?"#),
        ("Click", json!({"lable": 1}), r#"; did you mean "label"?"#),
        (
            "Click",
            json!({"button": "rihgt"}),
            r#"`button` must be one of left, right, middle, not "rihgt"; did you mean "right"?"#,
        ),
        ("Click", json!({"loc": [1, "up"]}), r#"`loc[1]` must be an integer, not "up""#),
        (
            "Click",
            json!({"loc": "640, 360"}),
            r#"`loc` must be an array of 2 items, each item an integer, not "640, 360""#,
        ),
    ] {
        let said = server.call(tool, arguments).message();
        assert!(said.ends_with(message), "{said}");
    }
}

#[test]
fn a_message_that_cannot_be_read_is_still_answered() {
    let desktop = Desktop::windowless();
    let mut server = desktop.serve();
    // The id comes last, as the TypeScript SDK writes it.
    let call = |text: &str| {
        format!(
            r#"{{"method":"tools/call","params":{{"name":"Type","arguments":{{"text":{text}}}}},"jsonrpc":"2.0","id":900}}"#
        )
    };
    for (text, code) in [
        (format!("\"{}\"", "a".repeat(17 << 20)), "TOO_LARGE"),
        ("[".repeat(100_000) + &"]".repeat(100_000), "TOO_LARGE"),
        (r#""half an emoji \ud83e""#.to_owned(), "INVALID_ARGUMENT"),
    ] {
        server.process().send(&call(&text));
        assert_eq!(server.finish(lab::Pending(900)).code(), code);
    }
    for (line, code) in [("{not json", -32700), ("[1, 2]", -32600), ("{}", -32600)] {
        server.process().send(line);
        let answer = server.receive("an error", |message| message.get("error").is_some());
        assert_eq!(answer["error"]["code"], code, "{line}");
    }
    server.ok("ControlStatus", Value::Null);
}
