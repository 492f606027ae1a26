// The grammar of .bt. A rule starts at its first character and ends at its last; its user skips the gaps.
// ast.hpp gives the children of each node.
#pragma once

#include "lang/syntax/combinators.hpp"
#include "lang/syntax/shaping.hpp"

namespace btlang::grammar {

// Words

// All of Unicode but its blocks of punctuation, symbols and spaces.
struct Letter
    : sor<identifier_first, utf8::one<0xAA, 0xB5, 0xBA>,
          utf8::ranges<0xC0, 0xD6, 0xD8, 0xF6, 0xF8, 0x1FFF, 0x2C00, 0x2DFF, 0x3040, 0xD7FF, 0xF900, 0xFDFF,
                       0xFE70, 0xFEFC, 0xFF66, 0xFFDC, 0x10000, 0x1EFFF, 0x20000, 0x3FFFF>> {};
struct WordPart : sor<digit, Letter> {};
struct Word : seq<Letter, star<WordPart>> {};

template <Phrase Text>
struct Key : seq<Symbols<Text>, not_at<WordPart>> {};

struct Reserved : sor<Key<"and">, Key<"or">, Key<"xor">, Key<"not">, Key<"in">, Key<"if">, Key<"else">,
                      Key<"for">, Key<"true">, Key<"false">, Key<"none">> {};
struct Name : Build<Syntax::Name, shape_word, not_at<Reserved>, Word> {};
struct NeededName : Expect<Name, "a name"> {};

struct Comma : seq<Gap, one<','>, AnyGap> {};
struct Colon : seq<Gap, one<':'>, AnyGap> {};
struct EqualsSign : seq<one<'='>, not_at<one<'=', '>'>>> {};
struct Equals : seq<Gap, EqualsSign, AnyGap> {};
struct In : seq<Gap, Key<"in">, AnyGap> {};
struct NeededIn : seq<Gap, Expect<In, "`in`">> {};

// Literals

struct Expression;
struct Operation;
struct NeededExpression : Expect<Expression, "a value"> {};
struct NeededOperation : Expect<Operation, "a value"> {};

struct Digits : seq<digit, star<opt<one<'_'>>, digit>> {};
struct Number : Build<Syntax::Literal, shape_number, Digits, opt<one<'.'>, Digits>,
                      opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};
struct Constant : Build<Syntax::Literal, shape_constant, sor<Key<"true">, Key<"false">, Key<"none">>> {};

struct Field;
struct FieldFormat : Shape<shape_field_format, star<sor<Field, not_one<'}', '\n', '"'>>>> {};
struct Field
    : Make<Syntax::Field, Enclosed<'{', '}', NeededExpression, Optional<Gap, one<':'>, FieldFormat>>> {};

struct Escape : seq<one<'\\'>, one<'\\', '"', '\''>> {};
template <class Quote, class Piece>
struct Delimited : seq<Quote, UntilClosed<Quote, Piece>> {};
template <class Special>
struct Quoted : sor<Delimited<three<'"'>, sor<Special, any>>, Delimited<three<'\''>, sor<Special, any>>,
                    Delimited<one<'"'>, sor<Special, not_one<'\n'>>>,
                    Delimited<one<'\''>, sor<Special, not_one<'\n'>>>> {};
struct PlainString : Shape<shape_string, Quoted<Escape>> {};
struct String : sor<PlainString, Shape<shape_string, one<'f'>, Quoted<sor<Escape, two<'{'>, Field>>>> {};

// Collections

// In these lists, an Absent node marks a comma at the end.
struct Target;
struct TargetList : seq<Target, star<Comma, Target>, opt<Comma, Nothing>> {};
struct Target : sor<Name, Shape<shape_parentheses, Enclosed<'(', ')', opt<TargetList>>>,
                    Build<Syntax::List, shape_collection, Enclosed<'[', ']', opt<TargetList>>>> {};
struct Targets : Combine<shape_tuple, Expect<TargetList, "a name">> {};

template <class Collection>
struct LoopOver : Make<Syntax::Loop, Key<"for">, Gap, Targets, NeededIn, Collection> {};
struct Clause : sor<LoopOver<NeededOperation>, Make<Syntax::Filter, Key<"if">, Gap, NeededOperation>> {};
struct Generator : seq<Gap, at<Key<"for">>, Make<Syntax::Clauses, Clause, star<Gap, Clause>>> {};

template <class Item>
struct Items : opt<Item, sor<Generator, seq<star<Comma, Item>, opt<Comma, Nothing>>>> {};
struct Entry : seq<Expression, Gap, Expect<Colon, "`:`">, NeededExpression> {};
struct Parentheses : Shape<shape_parentheses, Enclosed<'(', ')', Items<Expression>>> {};
struct List : Build<Syntax::List, shape_collection, Enclosed<'[', ']', Items<Expression>>> {};
struct Map : Build<Syntax::Map, shape_collection, Enclosed<'{', '}', Items<Entry>>> {};

// Expressions

struct NamedArgument : Make<Syntax::Keyword, Name, Equals, NeededExpression> {};
struct FirstArgument : sor<NamedArgument, Combine<shape_generator, Expression, opt<Generator>>> {};
struct Arguments
    : Make<Syntax::Call,
           Enclosed<'(', ')', opt<FirstArgument, star<Comma, sor<NamedArgument, Expression>>, opt<Comma>>>> {
};

struct SliceEnd : seq<Colon, Optional<Expression>> {};
struct IndexKey
    : Expect<Combine<shape_slice, sor<seq<Expression, opt<SliceEnd>>, seq<Nothing, SliceEnd>>>, "an index"> {
};
struct IndexKeys : Make<Syntax::Index, Enclosed<'[', ']', IndexKey, star<Comma, IndexKey>>> {};
struct Member : Make<Syntax::Index, one<'.'>, Build<Syntax::Literal, shape_word, Word>> {};

struct Primary : sor<Number, String, Name, Constant, Parentheses, List, Map> {};
struct Postfixed : Combine<shape_postfixes, Primary, star<Gap, sor<Arguments, IndexKeys, Member>>> {};

template <Operator Which, Phrase Text>
using Sign = Token<Which, Symbols<Text>>;
template <Operator Which, Phrase Text>
using WordSign = Token<Which, Key<Text>>;

struct Prefix : sor<Sign<Operator::Subtract, "-">, Sign<Operator::Add, "+">, WordSign<Operator::Not, "not">> {
};
struct Operand : sor<seq<plus<Prefix, AnyGap>, Expect<Postfixed, "a value">>, Postfixed> {};

// These may also start a line.
struct Connective
    : sor<WordSign<Operator::And, "and">, WordSign<Operator::Or, "or">, WordSign<Operator::Xor, "xor">> {};
struct Infix
    : sor<Sign<Operator::Iff, "<=>">, Sign<Operator::Implies, "=>">, Sign<Operator::Equal, "==">,
          Sign<Operator::NotEqual, "!=">, Sign<Operator::LessEqual, "<=">, Sign<Operator::Less, "<">,
          Sign<Operator::GreaterEqual, ">=">, Sign<Operator::Greater, ">">, WordSign<Operator::In, "in">,
          Token<Operator::NotIn, seq<Key<"not">, Gap, Key<"in">>>, Sign<Operator::UpTo, "..<">,
          Sign<Operator::Through, "..">, Sign<Operator::Add, "+">, Sign<Operator::Subtract, "-">,
          Sign<Operator::Power, "**">, Sign<Operator::Multiply, "*">, Sign<Operator::FloorDivide, "//">,
          Sign<Operator::Divide, "/">, Sign<Operator::Modulo, "%">> {};

// A flat run of operands and operators; shape_operation applies their precedence.
struct Operation
    : Combine<shape_operation, Operand,
              star<sor<seq<Gap, Infix>, seq<AnyGap, Connective>>, AnyGap, Expect<Operand, "a value">>> {};
// Without `else`, the `if` is left for a clause or a block.
struct Alternative : seq<Attempt<AnyGap, Key<"if">, AnyGap, NeededOperation, AnyGap, Key<"else">>, AnyGap,
                         Deeper<NeededExpression>> {};
struct Expression : Combine<shape_conditional, Operation, opt<Alternative>> {};
struct Expressions : Combine<shape_tuple, Expression, star<Comma, NeededExpression>> {};
struct NeededExpressions : Expect<Expressions, "a value"> {};

// Statements

struct Statement;
struct Breaks : star<sor<Space, Comment, one<'\n', ';'>>> {};
struct StatementEnd : seq<Gap, Expect<at<sor<one<'\n', ';', '}'>, eof>>, "the end of the statement">> {};
struct Statements : seq<Breaks, star<Statement, StatementEnd, Breaks>> {};
struct Block : Make<Syntax::Block, Braced<Statements>> {};
struct NeededBlock : sor<seq<AnyGap, Block>, seq<Gap, Expect<failure, "`{`">>> {};

template <Phrase Text>
struct Start : seq<Key<Text>, Gap> {};

struct BlockHeader
    : seq<sor<LoopOver<NeededExpression>, seq<Start<"if">, NeededExpression>>, AnyGap, one<'{'>> {};
struct Clauses
    : Make<Syntax::Clauses, star<sor<seq<Gap, Clause>, seq<AnyGap, Unless<BlockHeader>, Clause>>>> {};

struct AxisName : sor<Word, seq<one<'('>, until<one<')'>>>> {};
struct Axis : sor<Make<Syntax::Loop, at<AxisName, In>, Target, In, NeededExpression>, NeededExpression> {};
struct Axes : Make<Syntax::Group, star<Gap, Enclosed<'[', ']', Axis, star<Comma, Axis>>>> {};
struct Declared : seq<NeededName, Axes> {};
template <Syntax Kind, Phrase Text, class Domain, class Initial>
struct Declarations
    : Build<Kind, shape_declarations, Start<Text>, Declared, star<Comma, Declared>, Domain, Initial> {};
struct Domain : seq<NeededIn, NeededExpression> {};
struct Initial : seq<Gap, Expect<Equals, "`=`">, NeededExpressions> {};
struct Param : Declarations<Syntax::Param, "param", Optional<In, NeededExpression>,
                            Optional<Equals, NeededExpressions>> {};
struct Var : Declarations<Syntax::Var, "var", Domain, Nothing> {};
struct Aux : Declarations<Syntax::Aux, "aux", Domain, Nothing> {};
struct State : Declarations<Syntax::State, "state", Domain, Initial> {};

struct Let : Make<Syntax::Let, Start<"let">, Targets, Initial> {};
struct Given : Make<Syntax::Given, Start<"given">, NeededName, Optional<Equals, NeededExpression>> {};
struct Label : Optional<String, Colon> {};
struct Constraint : Make<Syntax::Constraint, Start<"constraint">, Label, NeededExpression, Clauses> {};
struct Prefer : Make<Syntax::Prefer, Start<"prefer">, Label, NeededExpression,
                     Optional<AnyGap, Start<"weight">, NeededExpression>, Clauses> {};
struct For : Make<Syntax::For, LoopOver<NeededExpression>, NeededBlock> {};
struct Branch : seq<Start<"if">, NeededExpression, NeededBlock> {};
struct If : Make<Syntax::If, Branch, star<AnyGap, Start<"else">, Branch>,
                 opt<AnyGap, Key<"else">, Nothing, NeededBlock>> {};

struct Parameter : Make<Syntax::Keyword, Name, Optional<Equals, NeededExpression>> {};
struct Parameters
    : Make<Syntax::Group, Enclosed<'(', ')', opt<Parameter, star<Comma, Parameter>, opt<Comma>>>> {};
struct ShortBody : seq<Equals, Make<Syntax::Block, Make<Syntax::Return, NeededExpressions>>> {};
struct Def : Make<Syntax::Def, Start<"def">, NeededName, Gap, Expect<Parameters, "`(`">, Gap,
                  Expect<sor<ShortBody, seq<AnyGap, Block>>, "`=` or `{`">> {};
struct Return : Make<Syntax::Return, Start<"return">, NeededExpressions> {};

struct Import : Make<Syntax::Import, Start<"import">, Expect<PlainString, "a file name in quotes">> {};
struct Assert
    : Make<Syntax::Assert, Start<"assert">, NeededExpression, Optional<Comma, NeededExpression>, Clauses> {};
struct Goal : Make<Syntax::Goal, Start<"goal">, Expect<Name, "a goal">, Optional<Gap, Expressions>> {};
struct Show : Make<Syntax::Show, Start<"show">, NeededExpressions, Clauses> {};

struct Move : Make<Syntax::Move, Start<"move">, Expect<Operation, "a label">,
                   Optional<AnyGap, Start<"if">, NeededOperation>,
                   Optional<AnyGap, Start<"cost">, NeededExpression>, AsMoveBody<NeededBlock>> {};
struct AssignSign
    : sor<Token<Operator::Assign, EqualsSign>, Sign<Operator::Add, "+=">, Sign<Operator::Subtract, "-=">> {};
struct Assign : Make<Syntax::Assign,
                     sor<Attempt<Name, Gap, AssignSign>,
                         seq<InMove, at<Word>, not_at<Key<"let">>, Postfixed, Gap, AssignSign>>,
                     AnyGap, NeededExpression> {};
struct Aim : Make<Syntax::Target, Start<"target">, NeededExpression> {};

struct Statement : sor<Assign, Constraint, Let, Var, Param, For, If, Def, Return, Aux, Given, Prefer, Show,
                       Goal, Assert, Import, State, Move, Aim> {};

struct File : seq<Make<Syntax::Block, Statements>, Expect<eof, "a statement">> {};
struct LoneExpression : seq<AnyGap, NeededExpressions, AnyGap, Expect<eof, "the end of the value">> {};

}  // namespace btlang::grammar
