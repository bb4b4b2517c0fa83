<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Action ID="work" Name="march" Updates="3"/>
      <Fallback>
        <Inverter>
          <Action ID="work" Name="knock"/>
        </Inverter>
        <Action ID="say" Text="nobody home"/>
      </Fallback>
      <Parallel success_count="2" failure_count="1">
        <Action ID="work" Name="look"/>
        <Action ID="work" Name="listen" Updates="4"/>
      </Parallel>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="work" editable="true">
      <input_port name="Name"/>
      <input_port name="Updates"/>
    </Action>
    <Action ID="say" editable="true">
      <input_port name="Text"/>
    </Action>
  </TreeNodesModel>
</root>
