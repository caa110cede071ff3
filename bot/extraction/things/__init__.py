"""What pages say of an organisation, event or programme, in prose as well as under labels. Pure."""
