use super::{
    Cellwise, Fault, Syntax,
    cellwise::Precedence,
    syntax::{Argument, Call, Form, Selector, Word},
    token::{Token, TokenKind, tokenize},
};
use crate::limits;

type Parsed<T> = Result<T, Fault>;

pub fn parse(source: &str) -> Parsed<Syntax> {
    let mut parser = Parser {
        tokens: tokenize(source)?,
        at: 0,
        nesting: 0,
    };
    let syntax = parser.expression()?;
    if parser.peek().kind == TokenKind::End {
        Ok(syntax)
    } else {
        Err(parser.expected("an operator"))
    }
}

struct Parser<'a> {
    /// Ends with [`TokenKind::End`], which is never passed.
    tokens: Vec<Token<'a>>,
    at: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed<Syntax> {
        self.binding_above(Precedence::If)
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binding_above(&mut self, floor: Precedence) -> Parsed<Syntax> {
        self.nesting += 1;
        if self.nesting > limits::EXPRESSION_NESTING {
            return Err(self.too_deep());
        }
        let start = self.peek().span.start;
        let mut left = self.prefixed()?;
        let mut after_comparison = false;
        while let Some((operator, precedence)) =
            Cellwise::infix(self.peek().text).filter(|(_, binds)| *binds > floor)
        {
            let is_comparison = precedence == Precedence::Comparison;
            if is_comparison && after_comparison {
                return Err(
                    Fault::new(self.peek().span.clone(), "comparisons do not chain")
                        .help("write `a < b and b < c`"),
                );
            }
            after_comparison = is_comparison;
            self.at += 1;
            // `^` groups to the right.
            let right = self.binding_above(precedence.min(Precedence::Sign))?;
            left = self.finish(start, Form::Operator(operator, vec![left, right]))?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn prefixed(&mut self) -> Parsed<Syntax> {
        let start = self.peek().span.start;
        let form = if self.eat("not") {
            Form::Operator(Cellwise::Not, vec![self.binding_above(Precedence::Not)?])
        } else if self.eat("-") {
            let operand = self.binding_above(Precedence::Sign)?;
            match &operand.form {
                Form::Number(digits) if !digits.starts_with('-') => {
                    Form::Number(format!("-{digits}"))
                }
                _ => Form::Operator(Cellwise::Negate, vec![operand]),
            }
        } else if self.eat("+") {
            return self.binding_above(Precedence::Sign);
        } else if self.eat("if") {
            let condition = self.expression()?;
            self.require("then")?;
            let then = self.expression()?;
            self.require("else")?;
            Form::Operator(Cellwise::If, vec![condition, then, self.expression()?])
        } else {
            let mut value = self.primary()?;
            while self.eat("[") {
                let selectors = self.list_until("]", Self::selector)?;
                value = self.finish(start, Form::Select(Box::new(value), selectors))?;
            }
            return Ok(value);
        };
        self.finish(start, form)
    }

    fn primary(&mut self) -> Parsed<Syntax> {
        if self.eat("(") {
            let inner = self.expression()?;
            return self.require(")").map(|()| inner);
        }
        let Token { kind, text, span } = self.peek().clone();
        if !matches!(
            (kind, text),
            (TokenKind::Name | TokenKind::Number | TokenKind::Text, _)
                | (_, "true" | "false" | "[")
        ) {
            return Err(self.expected("a value"));
        }
        self.at += 1;
        let form = match kind {
            TokenKind::Number => Form::Number(text.to_owned()),
            TokenKind::Text => Form::Text(text[1..text.len() - 1].to_owned()),
            TokenKind::Name if self.eat("(") => Form::Call(Box::new(self.call(Word {
                span: span.clone(),
                text: text.to_owned(),
            })?)),
            TokenKind::Name => Form::Name(text.to_owned()),
            _ if text == "[" => Form::List(self.list_until("]", Self::expression)?),
            _ => Form::Boolean(text == "true"),
        };
        self.finish(span.start, form)
    }

    fn call(&mut self, name: Word) -> Parsed<Call> {
        let mut call = Call {
            name,
            arguments: Vec::new(),
            over: Vec::new(),
            options: Vec::new(),
        };
        if self.eat(")") {
            return Ok(call);
        }
        self.list_until(")", |parser| {
            if let Some(option) = parser.key() {
                call.options.push((option, parser.expression()?));
            } else if !call.options.is_empty() {
                return Err(parser.expected("`NAME = VALUE`"));
            } else if call.over.is_empty() {
                let value = parser.expression()?;
                let filter = if parser.eat("where") {
                    Some(parser.expression()?)
                } else {
                    None
                };
                call.arguments.push(Argument { value, filter });
            } else {
                call.over.push(parser.axis()?);
            }
            if call.over.is_empty() && parser.eat("over") {
                call.over.push(parser.axis()?);
            }
            Ok(())
        })?;
        Ok(call)
    }

    fn selector(&mut self) -> Parsed<Selector> {
        Ok(Selector {
            axis: self.key(),
            labels: self.expression()?,
        })
    }

    fn list_until<T>(
        &mut self,
        closing: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") && self.peek().text != closing {
            items.push(item(self)?);
        }
        self.require(closing).map(|()| items)
    }

    /// The `name` of `name = ...`, if that is what follows.
    fn key(&mut self) -> Option<Word> {
        let follows = self.peek().kind == TokenKind::Name && self.tokens[self.at + 1].text == "=";
        follows.then(|| (self.word(), self.at += 2).0)
    }

    fn axis(&mut self) -> Parsed<Word> {
        if self.peek().kind == TokenKind::Name {
            Ok((self.word(), self.at += 1).0)
        } else {
            Err(self.expected("an axis"))
        }
    }

    fn word(&self) -> Word {
        Word {
            span: self.peek().span.clone(),
            text: self.peek().text.to_owned(),
        }
    }

    fn finish(&self, start: usize, form: Form) -> Parsed<Syntax> {
        let mut inside = form.parts();
        match &form {
            Form::Select(_, selectors) => inside.extend(selectors.iter().map(|by| &by.labels)),
            Form::Call(call) => inside.extend(call.options.iter().map(|(_, value)| value)),
            _ => {}
        }
        let depth = 1 + inside.iter().map(|part| part.depth).max().unwrap_or(0);
        if depth > limits::EXPRESSION_NESTING {
            return Err(self.too_deep());
        }
        Ok(Syntax {
            span: start..self.tokens[self.at - 1].span.end,
            form,
            depth,
        })
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek().text == symbol;
        self.at += usize::from(found);
        found
    }

    fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    fn expected(&self, what: &str) -> Fault {
        let Token { text, span, .. } = self.peek().clone();
        let fault = Fault::new(span, format!("expected {what}, found `{text}`"));
        match text {
            "" => Fault {
                message: format!("expected {what}, but the expression ends"),
                ..fault
            },
            "=" => fault.help("compare with `==`"),
            "over" | "where" => {
                fault.help("a reduction is written `mean(x where y > 0 over seed)`")
            }
            _ => fault,
        }
    }

    fn too_deep(&self) -> Fault {
        let message = format!(
            "this expression is past the limit of {} levels of nesting",
            limits::EXPRESSION_NESTING
        );
        Fault::new(self.peek().span.clone(), message).help("give its parts names under `[stats]`")
    }
}
