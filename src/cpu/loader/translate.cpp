#include "cpu/loader/translate.hpp"

#include "cpu/isa/families.hpp"
#include "ptx/lexer.hpp"

namespace gx::cpu {
namespace {

class Translator {
public:
    Translator(Unit& unit, const ptx::Function& syntax, Function& function)
        : unit_(unit), syntax_(syntax), function_(function), decoder_(unit, syntax, function),
          scopes_(decoder_.scopes()) {}

    void run() {
        copy_source_lines();
        find_labels();
        // The prologue and the return that ends every body are blamed on the function's header.
        const ptx::Instruction header{.line = syntax_.line, .opcode = "ret"};
        begin(header);
        open_scope();
        declare_parameters();
        for (const ptx::Statement& statement : syntax_.body) {
            std::visit([this](const auto& item) { take(item); }, statement);
        }
        take(header);

        forward_invariants(decoder_.draft());
        const u64 register_bytes = assign_registers(decoder_.draft());
        if (register_bytes > limits::register_bytes) {
            ptx::fail_at(syntax_.line, ptx::excerpt(syntax_.name), " has too many registers.");
        }
        function_.register_bytes = static_cast<u32>(register_bytes);
        function_.code = lay_out(decoder_.draft());
    }

private:
    /// Leaves out the locations that say nothing: those of line 0, or of no known file.
    void copy_source_lines() {
        for (const ptx::Location& location : syntax_.locations) {
            const auto file = unit_.files.find(location.file);
            const std::optional<u32> caller =
                location.inlined_at ? source_lines_[*location.inlined_at] : std::nullopt;
            if (location.line == 0 || file == unit_.files.end()) {
                source_lines_.push_back(caller);
            } else {
                source_lines_.emplace_back(static_cast<u32>(function_.source_lines.size()));
                function_.source_lines.push_back({file->second, location.line, caller});
            }
        }
    }

    /// A label can be used before it stands, so each scope's are gathered first.
    void find_labels() {
        labels_.emplace_back();
        std::vector<std::size_t> open{0};
        for (const ptx::Statement& statement : syntax_.body) {
            if (const auto* const label = std::get_if<ptx::Label>(&statement)) {
                labels_[open.back()].push_back(label);
            } else if (std::holds_alternative<ptx::BlockStart>(statement)) {
                open.push_back(labels_.size());
                labels_.emplace_back();
            } else if (std::holds_alternative<ptx::BlockEnd>(statement)) {
                open.pop_back();
            }
        }
    }

    void open_scope() {
        scopes_.open();
        for (const ptx::Label* const label : labels_[scopes_opened_++]) {
            scopes_.declare(label->name, {Symbol::Kind::label, decoder_.new_label()}, label->line);
        }
    }

    void declare_parameters() {
        for (std::size_t index = 0; index < syntax_.parameters.size(); ++index) {
            const ptx::Variable& parameter = syntax_.parameters[index];
            declare_parameter(parameter, function_.parameters[index]);
            if (parameter.space == Space::reg && !function_.is_kernel) {
                load_from_stack(decoder_, {.name = parameter.name}, function_.parameters[index]);
            }
        }
        for (std::size_t index = 0; index < syntax_.results.size(); ++index) {
            declare_parameter(syntax_.results[index], function_.results[index]);
        }
        if (!function_.is_kernel) {
            scopes_.reserve({.space = Space::local, .size = function_.parameter_bytes});
        }
    }

    void declare_parameter(const ptx::Variable& variable, Field field) {
        if (variable.space == Space::reg && !function_.is_kernel) {
            scopes_.declare(variable);
        } else {
            const auto kind = function_.is_kernel ? Symbol::Kind::parameter : Symbol::Kind::stack;
            scopes_.declare(variable.name, {kind, field.offset, &variable}, variable.line);
        }
    }

    void begin(const ptx::Instruction& instruction) {
        if (instruction.location && source_lines_[*instruction.location]) {
            source_line_ = source_lines_[*instruction.location];
        }
        decoder_.set_origin(static_cast<u32>(function_.origins.size()));
        function_.origins.push_back({instruction.line, source_line_});
        decoder_.begin(instruction);
    }

    void take(const ptx::Instruction& instruction) {
        begin(instruction);
        if (instruction.guard.empty()) {
            decode_instruction(decoder_);
        } else {
            decode_guarded(instruction);
        }
        decoder_.end();
    }

    void decode_guarded(const ptx::Instruction& instruction) {
        const Slot guard = decoder_.read(Operand{.name = instruction.guard}, Type::pred);
        if (instruction.opcode == "bra") {
            decoder_.branch(branch_target(decoder_), guard, !instruction.guard_inverted);
            return;
        }
        const Label after = decoder_.new_label();
        decoder_.branch(after, guard, instruction.guard_inverted);
        decode_instruction(decoder_);
        decoder_.place(after);
    }

    void take(const ptx::Variable& variable) { scopes_.declare(variable); }
    void take(const ptx::BlockStart& /*start*/) { open_scope(); }
    void take(const ptx::BlockEnd& /*end*/) { scopes_.close(); }

    void take(const ptx::Label& label) {
        decoder_.place(static_cast<Label>(scopes_.find(label.name)->value));
    }

    void take(const ptx::Targets& list) {
        scopes_.declare(list.name, {.kind = Symbol::Kind::targets, .targets = &list}, syntax_.line);
    }

    void take(const ptx::Prototype& prototype) {
        scopes_.declare(prototype.name, {Symbol::Kind::prototype}, syntax_.line);
    }

    Unit& unit_;
    const ptx::Function& syntax_;
    Function& function_;
    Decoder decoder_;
    Scopes& scopes_;
    std::vector<std::optional<u32>> source_lines_;
    std::optional<u32> source_line_;
    std::vector<std::vector<const ptx::Label*>> labels_;
    std::size_t scopes_opened_ = 0;
};

} // namespace

void translate(Unit& unit, const ptx::Function& syntax, Function& function) {
    Translator(unit, syntax, function).run();
}

} // namespace gx::cpu
