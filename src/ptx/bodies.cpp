#include "ptx/grammar.hpp"

#include <utility>

namespace gx::ptx {
namespace {

class BodyParser {
public:
    BodyParser(Lexer& lexer, Function& function) : lexer_(lexer), function_(function) {}

    void parse_block() {
        const Lexer::Nesting nesting(lexer_);
        lexer_.expect("{");
        while (!lexer_.accept("}")) {
            parse_statement();
        }
    }

private:
    using Position = std::array<std::uint32_t, 3>;

    void parse_statement() {
        if (lexer_.at("{")) {
            function_.body.emplace_back(BlockStart{});
            parse_block();
            function_.body.emplace_back(BlockEnd{});
        } else if (lexer_.accept(".loc")) {
            parse_location();
        } else if (lexer_.accept(".pragma")) {
            skip_statement();
        } else if (at_state_space(lexer_)) {
            for (Variable& variable : parse_variables(lexer_, Linkage::internal)) {
                function_.body.emplace_back(std::move(variable));
            }
        } else if (!lexer_.accept(";")) {
            parse_instruction_or_label();
        }
    }

    void skip_statement() {
        while (!lexer_.at(";") && !lexer_.at(Token::Kind::end)) {
            lexer_.next();
        }
        lexer_.expect(";");
    }

    Position parse_position() {
        return {parse_count(lexer_), parse_count(lexer_), parse_count(lexer_)};
    }

    void parse_location() {
        const Position position = parse_position();
        Location location{position[0], position[1]};
        while (lexer_.accept(",")) {
            if (lexer_.accept("inlined_at")) {
                location.inlined_at = find_or_add(parse_position());
            } else {
                lexer_.expect("function_name");
                lexer_.next();
                parse_offset(lexer_);
            }
        }
        location_ = latest_[position] = add(location);
    }

    std::uint32_t add(const Location& location) {
        function_.locations.push_back(location);
        return static_cast<std::uint32_t>(function_.locations.size() - 1);
    }

    std::uint32_t find_or_add(const Position& position) {
        const auto found = latest_.find(position);
        return found != latest_.end() ? found->second : add({position[0], position[1]});
    }

    void parse_instruction_or_label() {
        Instruction instruction{.line = lexer_.line(), .location = location_};
        if (lexer_.accept("@")) {
            instruction.guard_inverted = lexer_.accept("!");
            instruction.guard = lexer_.expect(Token::Kind::name, "a predicate");
        }
        instruction.opcode = lexer_.expect(Token::Kind::name, "an instruction");
        if (instruction.guard.empty() && lexer_.accept(":")) {
            parse_labelled({instruction.opcode, instruction.line});
            return;
        }
        while (lexer_.at(Token::Kind::directive)) {
            instruction.modifiers.push_back(lexer_.next().text.substr(1));
        }
        in_call_ = instruction.opcode == "call";
        instruction.operands = parse_operands(";");
        function_.body.emplace_back(std::move(instruction));
    }

    void parse_labelled(const Label& label) {
        if (lexer_.accept(".callprototype")) {
            skip_statement();
            function_.body.emplace_back(Prototype{label.name});
        } else if (lexer_.accept(".branchtargets") || lexer_.accept(".calltargets")) {
            Targets list{label.name};
            do {
                list.targets.push_back(lexer_.expect(Token::Kind::name, "a name"));
            } while (lexer_.accept(","));
            lexer_.expect(";");
            function_.body.emplace_back(std::move(list));
        } else {
            function_.body.emplace_back(label);
        }
    }

    std::vector<Operand> parse_operands(std::string_view closer) {
        const Lexer::Nesting nesting(lexer_);
        std::vector<Operand> operands;
        if (lexer_.accept(closer)) {
            return operands;
        }
        do {
            Operand operand = parse_operand();
            if (lexer_.accept("|")) {
                Operand pair{.kind = Operand::Kind::pair};
                pair.parts.push_back(std::move(operand));
                pair.parts.push_back(parse_operand());
                operand = std::move(pair);
            }
            operands.push_back(std::move(operand));
        } while (lexer_.accept(","));
        lexer_.expect(closer);
        return operands;
    }

    Operand parse_operand() {
        if (lexer_.accept("[")) {
            return {.kind = Operand::Kind::address, .parts = parse_operands("]")};
        }
        if (lexer_.accept("{")) {
            return {.kind = Operand::Kind::vector, .parts = parse_operands("}")};
        }
        if (in_call_ && lexer_.accept("(")) {
            return {.kind = Operand::Kind::list, .parts = parse_operands(")")};
        }
        if (!at_name()) {
            return {.kind = Operand::Kind::constant, .constant = parse_constant(lexer_)};
        }
        Operand operand;
        operand.inverted = lexer_.accept("!");
        operand.negated = lexer_.accept("-");
        operand.name = lexer_.expect(Token::Kind::name, "a name");
        if (lexer_.at(Token::Kind::directive)) {
            operand.component = lexer_.next().text.substr(1);
        }
        operand.constant.bits = parse_offset(lexer_);
        return operand;
    }

    bool at_name() const {
        Lexer ahead = lexer_;
        if (ahead.at("!") || ahead.at("-")) {
            ahead.next();
        }
        return ahead.at(Token::Kind::name) && !ahead.at("WARP_SZ");
    }

    Lexer& lexer_;
    Function& function_;
    std::optional<std::uint32_t> location_;
    std::map<Position, std::uint32_t> latest_;
    bool in_call_ = false;
};

} // namespace

void parse_body(Lexer& lexer, Function& function) {
    BodyParser(lexer, function).parse_block();
}

} // namespace gx::ptx
