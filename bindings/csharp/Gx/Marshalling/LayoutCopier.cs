namespace Gx.Marshalling;

/// <summary>Copies native layouts into objects, each once, since they may form cycles.</summary>
internal sealed unsafe class LayoutCopier
{
    private readonly Dictionary<IntPtr, TypeLayout> _copies = [];
    private readonly List<IntPtr> _found = [];

    public LayoutMember[] CopyAll(gx_member* members, uint count)
    {
        LayoutMember[] result = Members(members, count);
        for (int linked = 0; linked < _found.Count; linked++)
        {
            var layout = (gx_layout*)_found[linked];
            TypeLayout copy = _copies[(IntPtr)layout];
            copy.Element = layout->element is null ? null : Layout(layout->element);
            copy.Fields = Members(layout->fields, layout->field_count);
        }

        return result;
    }

    private LayoutMember[] Members(gx_member* members, uint count)
    {
        var result = new LayoutMember[count];
        for (int i = 0; i < count; i++)
        {
            gx_member member = members[i];
            result[i] = new LayoutMember(Utf8.Read(member.name), (long)member.offset, Layout(member.layout));
        }

        return result;
    }

    private TypeLayout Layout(gx_layout* layout)
    {
        if (!_copies.TryGetValue((IntPtr)layout, out TypeLayout? copy))
        {
            _copies[(IntPtr)layout] = copy = new TypeLayout(*layout);
            _found.Add((IntPtr)layout);
        }

        return copy;
    }
}
